// The cases beside this file share one port and one original, so that each is compiled once. Each
// lies within a factor of two of a threshold.
#include <cuda_fp16.h>

#include "situations.h"

__device__ float newton_root(float x, float tolerance)
{
    float root = x;
    while (fabsf(root * root - x) > tolerance)
        root = (root + x / root) / 2;
    return root;
}

__device__ float in_float(int which, float x, int i, int n)
{
    float sum = 0;
    switch (which) {
    case CIRCLE:
        return 3.141592f * x;
    case WRONG_CIRCLE:
        return 3.141591f * x;
    case TEN_ROOTS:
        sum = 4.795832f * x + 5.385165f * x + 5.567764f * x + 6.082763f * x;
        [[fallthrough]];
    case SIX_ROOTS:
        return sum + 2.236068f * x + 2.645751f * x + 3.316625f * x + 3.605551f * x + 4.123106f * x +
               4.358899f * x;
    case INTEREST:
        for (int year = 0; year < 8; year++)
            x *= 1.1f;
        return x;
    case HALVING:
        while (x > 1.2e-3f)
            x *= 0.5f;
        return 1 + x;
    case ROOT_OF_SEVEN:
        return 2.645751f * sqrtf(x);
    case DEGREES:
        return sinf(x * 0.017453292f);
    case MASK:
        return i ? x : expf(-104.3f);
    case COARSE_NEWTON:
        return newton_root(x, 0.008f);
    case RELAXATION:
        while (x > 2e-4f)
            x *= 0.75f;
        return 1 + x;
    case EPSILON:
        return x + 1.1921e-7f;
    case SMALL_OFFSET:
        return (x + 200) - 200;
    case LARGE_OFFSET:
        return (x + 4500000) - 4500000;
    case SQUARE:
        return x * x;
    case TAIL:
        return n > 1000 && i >= n - 10 ? -x : x * x;
    case ONE_BLOCK:
        return i / 32 == 21 ? -x : x * x;
    default:
        return n > 1000 ? x * x + 7e-4f : x * x;
    }
}

__device__ double in_double(int which, double x)
{
    switch (which) {
    case LONG_ROOT_OF_SEVEN:
        return 2.6457513110645906 * sqrt(x);
    case STRAY_TERM:
        return x * x + 1e-17;
    case ABSORBED:
        return (1 + 1e-90 * x) - 1;
    default:
        for (int step = 0; step < 2000; step++)
            x = 3.9 * x * (1 - x);
        return x;
    }
}

__global__ void port(int which, const float *x, float *y, double *d, __half *h, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    if (which >= FIRST_IN_DOUBLE)
        d[i] = in_double(which, x[i]);
    else if (which == SHORT_CIRCLE)
        h[i] = __float2half(3.14f * x[i]);
    else
        y[i] = in_float(which, x[i], i, n);
}
