#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;

enum { BLOCK = 128 };

__global__ void with_groups(float *out, float *large, int *count, const float *x)
{
    cg::thread_block block = cg::this_thread_block();
    auto pair_of_warps = cg::tiled_partition<64>(block);
    auto warp = cg::tiled_partition<32>(block);
    auto tile = cg::tiled_partition<8>(warp);
    int i = cg::this_grid().thread_rank();
    float own = x[i] / 3, sum = cg::reduce(warp, own, cg::plus<float>());
    sum += cg::reduce(tile, own, cg::greater<float>()) + cg::inclusive_scan(tile, own);
    sum += tile.shfl_xor(own, 1) + cg::reduce(warp, i % 4, cg::plus<int>());
    sum += cg::reduce(pair_of_warps, own, cg::plus<float>());
    sum += cg::reduce(cg::labeled_partition(warp, i % 2), own, cg::plus<float>());
    out[i] = sum;
    if (x[i] > 1.5f) {
        cg::coalesced_group active = cg::coalesced_threads();
        int first;
        if (active.thread_rank() == 0)
            first = atomicAdd(count, active.size());
        large[active.shfl(first, 0) + active.thread_rank()] = own;
    }
}

__global__ void with_cub(double *out, float *sorted, const float *x)
{
    using Load = cub::BlockLoad<float, BLOCK, 1, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
    using Reduce = cub::BlockReduce<double, BLOCK>;
    using Scan = cub::BlockScan<double, BLOCK>;
    using Sort = cub::BlockRadixSort<float, BLOCK, 1>;
    using Warp = cub::WarpReduce<double>;
    __shared__ union {
        Load::TempStorage load;
        Reduce::TempStorage reduce;
        Scan::TempStorage scan;
        Sort::TempStorage sort;
    } shared;
    __shared__ Warp::TempStorage of_warp[BLOCK / 32];
    int i = blockIdx.x * BLOCK + threadIdx.x;
    float keys[1];
    Load(shared.load).Load(x + blockIdx.x * BLOCK, keys);
    __syncthreads();
    double own = keys[0] / 3.0, before, total = Reduce(shared.reduce).Sum(own);
    __syncthreads();
    Scan(shared.scan).ExclusiveSum(own, before);
    __syncthreads();
    double of_lanes = Warp(of_warp[threadIdx.x / 32]).Sum(own);
    out[i] = before + (threadIdx.x ? 0 : total) + (threadIdx.x % 32 ? 0 : of_lanes);
    Sort(shared.sort).Sort(keys);
    sorted[i] = keys[0];
}

__global__ void with_atomics(float *totals, int *counters, const float *x)
{
    float own = x[blockIdx.x * BLOCK + threadIdx.x] / 3;
    cuda::atomic_ref<float, cuda::thread_scope_device>(totals[0]).fetch_add(own);
    cuda::atomic_ref<float, cuda::thread_scope_device>(totals[1]).fetch_max(own);
    cuda::atomic_ref<int, cuda::thread_scope_device> lock(counters[1]);
    if (threadIdx.x % 16 == 0) {
        while (lock.exchange(1, cuda::memory_order_acquire))
            continue;
        totals[2] += own;
        lock.store(0, cuda::memory_order_release);
    }
}

__global__ void with_copies(float *out, const float *x)
{
    __shared__ __align__(16) float stages[4][BLOCK];
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> arrived;
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 1> state;
    cg::thread_block block = cg::this_thread_block();
    int t = threadIdx.x;
    x += blockIdx.x * BLOCK;
    if (t == 0)
        init(&arrived, BLOCK);
    __pipeline_memcpy_async(&stages[0][t], x + t, sizeof *x);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    cg::memcpy_async(block, stages[1], x, sizeof stages[1]);
    cg::wait(block);
    cuda::memcpy_async(&stages[2][t], x + t, sizeof *x, arrived);
    arrived.arrive_and_wait();
    float sum = stages[0][t ^ 1] + stages[1][t ^ 33] + stages[2][t ^ 65];
    auto pipeline = cuda::make_pipeline(block, &state);
    pipeline.producer_acquire();
    cuda::memcpy_async(block, stages[3], x, sizeof stages[3], pipeline);
    pipeline.producer_commit();
    pipeline.consumer_wait();
    out[blockIdx.x * BLOCK + t] = sum + stages[3][t ^ 97];
    pipeline.consumer_release();
}

__global__ void across_blocks(float *out, float *x)
{
    cg::grid_group grid = cg::this_grid();
    x[grid.thread_rank()] /= 3;
    grid.sync();
    out[grid.thread_rank()] += x[grid.size() - 1 - grid.thread_rank()];
}

void with_grid(float *out, float *x)
{
    void *arguments[] = {&out, &x};
    cudaLaunchCooperativeKernel((void *)across_blocks, 2, BLOCK, arguments);
}
