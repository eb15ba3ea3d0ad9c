__device__ float warp_sum(float value)
{
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}

// Each block sums `width` values: in registers, then within each warp, then across the warps.
__global__ void shuffle_sums(const float *x, float *sums, int n, int width)
{
    __shared__ float of_warp[32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    int end = min(n, (blockIdx.x + 1) * width);
    float sum = 0.0f;
    for (int i = blockIdx.x * width + threadIdx.x; i < end; i += blockDim.x)
        sum += x[i];
    sum = warp_sum(sum);
    if (lane == 0)
        of_warp[warp] = sum;
    __syncthreads();
    if (warp == 0)
        sum = warp_sum(lane < blockDim.x / 32 ? of_warp[lane] : 0.0f);
    if (threadIdx.x == 0)
        sums[blockIdx.x] = sum;
}
