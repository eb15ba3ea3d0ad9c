#include "slips.h"

__device__ float special(int slip, const float *x, float z, int key, int i, int n)
{
    float value = slip == MAXIMUM_STARTS_AT_ZERO ? 0 : x[i];
    switch (slip) {
    case DIVIDES_BY_ZERO:
        return sinf(value) / value;
    case NESTED_RARE_BRANCH:
        if (3.7f * value * value > 3.67f)
            if (fabsf(value * z - 0.6183f) < 1e-6f)
                return 7;
        return value;
    case THRESHOLD_INCLUDED:
        return value >= 0.375f ? 2 : 1;
    case MAXIMUM_STARTS_AT_ZERO:
        for (int k = 0; k < n; k++)
            value = fmaxf(value, x[k]);
        return value;
    case RARE_INTEGER:
        return key == 40961 ? 0 : value;
    case ORIGINAL_IS_SINGULAR:
        return value == 0 ? 1 : value / value;
    case GRID_MAY_BE_EMPTY:
        return i < n - 1 ? value : z;
    case RARE_SUM:
        value = 0;
        for (int k = 0; k < n; k++)
            value += x[k] * (k % 3 - 1);
        return value > 0.63f * n && n > 30 ? 0 : x[i];
    case CANCELS:
        return value * value - z;
    default:
        return value;
    }
}

__global__ void step(int slip, const float *x, const float *z, const int *key, float *y, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n || slip == GUARD_MISSING)
        y[i] = special(slip, x, z[i], key[i], i, n);
}

void launch(int slip, const float *x, const float *z, const int *key, float *y, int n)
{
    int spare = slip == GRID_ROUNDED_DOWN ? 0 : slip == GRID_MAY_BE_EMPTY ? 30 : 31;
    step<<<(n + spare) / 32, 32>>>(slip, x, z, key, y, n);
}
