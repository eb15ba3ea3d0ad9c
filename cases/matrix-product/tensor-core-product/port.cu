#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda;

// c = a b on tensor cores: one warp a 16 x 16 tile, half inputs, float sums.
__global__ void multiply(const half *a, const half *b, float *c, int n, int k)
{
    int row = 16 * blockIdx.y, column = 16 * blockIdx.x;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a_tile;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b_tile;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
    wmma::fill_fragment(sum, 0.0f);
    for (int start = 0; start < k; start += 16) {
        wmma::load_matrix_sync(a_tile, a + row * k + start, k);
        wmma::load_matrix_sync(b_tile, b + start * n + column, n);
        wmma::mma_sync(sum, a_tile, b_tile, sum);
    }
    wmma::store_matrix_sync(c + row * n + column, sum, n, wmma::mem_row_major);
}
