// The variance of each sensor's readings, in one pass.
__global__ void variance(const float *reading, float *spread, int samples)
{
    const float *own = reading + threadIdx.x * samples;
    float sum = 0, squares = 0;
    for (int k = 0; k < samples; k++) {
        sum += own[k];              // <-- these two sums round,
        squares += own[k] * own[k]; // <-- and the subtraction below magnifies it
    }
    float mean = sum / samples;
    spread[threadIdx.x] = squares / samples - mean * mean;
}
