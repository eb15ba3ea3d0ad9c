#include <cuda_fp16.h>

constexpr int THREADS = 64;

// Every thread gets the sum.
__device__ float block_sum(float value)
{
    __shared__ float of_warp[THREADS / 32];
    for (int mask = 16; mask > 0; mask /= 2)
        value += __shfl_xor_sync(0xffffffff, value, mask);
    if (threadIdx.x % 32 == 0)
        of_warp[threadIdx.x / 32] = value;
    __syncthreads();
    value = of_warp[0] + of_warp[1];
    __syncthreads();
    return value;
}

// One block a row. Storage is half, in pairs; the arithmetic is float.
__global__ void layer_norm(const __half2 *x, const __half2 *gain, const __half2 *bias, __half2 *y,
                           int pairs)
{
    x += blockIdx.x * pairs;
    y += blockIdx.x * pairs;
    float sum = 0.0f, squares = 0.0f;
    for (int k = threadIdx.x; k < pairs; k += THREADS) {
        float2 v = __half22float2(x[k]);
        sum += v.x + v.y;
    }
    float mean = block_sum(sum) / (2 * pairs);
    for (int k = threadIdx.x; k < pairs; k += THREADS) {
        float2 v = __half22float2(x[k]);
        squares += (v.x - mean) * (v.x - mean) + (v.y - mean) * (v.y - mean);
    }
    float scale = rsqrtf(block_sum(squares) / (2 * pairs) + 1e-5f);
    for (int k = threadIdx.x; k < pairs; k += THREADS) {
        float2 v = __half22float2(x[k]), g = __half22float2(gain[k]), b = __half22float2(bias[k]);
        float low = (v.x - mean) * scale * g.x + b.x;
        float high = (v.y - mean) * scale * g.y + b.y;
        y[k] = __floats2half2_rn(low, high);
    }
}
