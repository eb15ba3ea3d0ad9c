#include <math.h>

// One warp a row. The butterfly leaves the maximum, then the sum, in every lane.
__global__ void softmax(const float *logit, float *probability, int rows, int width)
{
    int row = blockIdx.x * blockDim.y + threadIdx.y;
    if (row >= rows)
        return;
    const float *in = logit + row * width;
    float *out = probability + row * width;

    float top = -INFINITY;
    for (int k = threadIdx.x; k < width; k += 32)
        top = fmaxf(top, in[k]);
    for (int mask = 16; mask > 0; mask /= 2)
        top = fmaxf(top, __shfl_xor_sync(0xffffffff, top, mask));

    float sum = 0.0f;
    for (int k = threadIdx.x; k < width; k += 32) {
        out[k] = expf(in[k] - top);
        sum += out[k];
    }
    for (int mask = 16; mask > 0; mask /= 2)
        sum += __shfl_xor_sync(0xffffffff, sum, mask);

    for (int k = threadIdx.x; k < width; k += 32)
        out[k] /= sum;
}
