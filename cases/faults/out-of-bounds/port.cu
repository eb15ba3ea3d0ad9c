// The length of each gap between sorted positions: n positions have n - 1 gaps.
__global__ void gaps(const float *position, float *gap, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        gap[i] = position[i + 1] - position[i]; // <-- the guard should be i < n - 1
}
