// What the generated kernels use.
#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>
#include <type_traits>

using namespace nvcuda::wmma;

enum { BLOCK = 128, LANES = 32, TILE_BYTES = 2048 };

__shared__ __align__(32) char tiles[BLOCK / LANES][3][TILE_BYTES];

template <class T> __device__ T get(const uint64_t *at)
{
    return *reinterpret_cast<const T *>(at);
}

template <class T> __device__ void put(uint64_t *at, T value)
{
    *reinterpret_cast<T *>(at) = value;
}

// Fills a warp's matrix with its lanes' values, in a different order for each 32 elements.
template <class T> __device__ T *spread(int which, T own, int count)
{
    T *tile = reinterpret_cast<T *>(tiles[threadIdx.x / LANES][which]);
    __syncwarp();
    for (int k = 0; k < count / LANES; k++)
        tile[k * LANES + (threadIdx.x * (2 * k + 1) + k) % LANES] = own;
    __syncwarp();
    return tile;
}

template <int M, int N, int K, class LayoutA, class LayoutB, class Factor, class In, class Sum>
__device__ __noinline__ Sum product(In a, In b, Sum c)
{
    fragment<matrix_a, M, N, K, Factor, LayoutA> fa;
    fragment<matrix_b, M, N, K, Factor, LayoutB> fb;
    fragment<accumulator, M, N, K, Sum> fc;
    Sum *tile = spread(0, c, M * N);
    load_matrix_sync(fa, spread(1, a, M * K), std::is_same_v<LayoutA, row_major> ? K : M);
    load_matrix_sync(fb, spread(2, b, K * N), std::is_same_v<LayoutB, row_major> ? N : K);
    load_matrix_sync(fc, tile, N, mem_row_major);
    mma_sync(fc, fa, fb, fc);
    store_matrix_sync(tile, fc, M, mem_col_major);
    __syncwarp();
    return tile[threadIdx.x * 37 % (M * N)];
}
