#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

constexpr int THREADS = 64, ITEMS = 4;

// Turns each row of THREADS * ITEMS weights into its cumulative distribution.
__global__ void cumulative(const float *weight, float *cdf)
{
    using Reduce = cub::BlockReduce<float, THREADS>;
    using Scan = cub::BlockScan<float, THREADS, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ Reduce::TempStorage for_reduce;
    __shared__ Scan::TempStorage for_scan;
    __shared__ float total;

    int start = (blockIdx.x * THREADS + threadIdx.x) * ITEMS;
    float own[ITEMS];
    for (int k = 0; k < ITEMS; k++)
        own[k] = weight[start + k];
    float sum = Reduce(for_reduce).Sum(own);
    if (threadIdx.x == 0)
        total = sum;
    Scan(for_scan).InclusiveSum(own, own);
    __syncthreads();
    for (int k = 0; k < ITEMS; k++)
        cdf[start + k] = own[k] / total;
}
