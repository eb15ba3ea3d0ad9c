__global__ void scale(float *y, const float *x, float gain, float shift, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = gain * x[i] + shift;
}
