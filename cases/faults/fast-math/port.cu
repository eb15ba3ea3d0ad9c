// A 440 Hz tone.
__global__ void tone(const float *phase, float *sample, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        sample[i] = sinf(phase[i]); // <-- --use_fast_math makes this __sinf
}
