#include <math.h>

#include "slips.h"

static float special(int slip, const float *x, float z, int i, int n)
{
    static const float ones[64] = {1};
    float value = x[i];
    switch (slip) {
    case DIVIDES_BY_ZERO:
        return value == 0 ? 1 : sinf(value) / value;
    case THRESHOLD_INCLUDED:
        return value > 0.375f ? 2 : 1;
    case MAXIMUM_STARTS_AT_ZERO:
        for (int k = 0; k < n; k++)
            value = fmaxf(value, x[k]);
        return value;
    case ORIGINAL_OVERRUNS:
        return value + 0 * ones[n - 1] + (float)(n > 64);
    case ORIGINAL_IS_SINGULAR:
        return value / value;
    case GRID_MAY_BE_EMPTY:
        return i < n - 1 ? value : z;
    case CANCELS:
        return value * value - z;
    default:
        return value;
    }
}

void step(int slip, const float *x, const float *z, float *y, int n)
{
    for (int i = 0; i < n; i++)
        y[i] = special(slip, x, z[i], i, n);
}
