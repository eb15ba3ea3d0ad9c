// The slope of each sample, by central differences.
__global__ void slope(const float *y, float *dydx, float dx, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float left = y[(i + n - 1) % n];
    float right = y[(i + 1) % n];
    dydx[i] = (right - left) / dx; // <-- the two samples are 2 dx apart
}
