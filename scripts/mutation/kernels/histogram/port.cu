// Values below the first bin are left out, and those above the last are counted in it.
__global__ void tally(const int *x, int *counts, int n, int bins, int low, int step)
{
    __shared__ int own[64];
    own[threadIdx.x] = 0;
    __syncthreads();
    int stride = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
        int value = x[i];
        if (value < low)
            continue;
        int bin = (value - low) / step;
        if (bin > bins - 1)
            bin = bins - 1;
        atomicAdd(&own[bin], 1);
    }
    __syncthreads();
    if (threadIdx.x < bins)
        atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}
