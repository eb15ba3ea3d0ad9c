#include "forms.h"

__device__ float gauss(float x, bool wrong)
{
    const float nodes[] = {0.3399810f, 0.8611363f};
    const float weights[] = {0.6521452f, wrong ? 0.3478584f : 0.3478548f};
    float sum = 0;
    for (int k = 0; k < 2; k++)
        sum += weights[k] * coshf(x * nodes[k]);
    return sum;
}

__device__ float value(int which, int i, data a)
{
    float x = a.x[i];
    switch (which) {
    case TENTH_FROM_INPUT:
        return x * 0.1f + 0.37f;
    case SPHERE:
        return (a.variant ? 4.188799f : 4.188790f) * x * x * x;
    case BELL:
        return (a.variant ? 0.3989432f : 0.3989423f) / x * expf(-x);
    case QUADRATURE:
        return gauss(x, a.variant);
    case FOLDED_IN_ORIGINAL:
        return x / 4 / (float)M_PI / (a.variant ? 8.8541978e-12f : 8.8541878e-12f);
    case TAIL:
        return a.variant && i >= a.n / 2 ? -expf(-x) : expf(-x);
    case SINE:
        return sinf(x);
    case LARGE:
        return a.n < 1000 || !a.variant ? expf(-x)
               : a.variant == 1         ? x
               : a.variant == 2         ? 0
                                        : (x > 20 ? -1 : 1) * expf(-x);
    default:
        return with_tie(which, a.variant, x);
    }
}

__global__ void each(int which, data a)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < a.n)
        a.y[i] = value(which, i, a);
}

void port(int which, data a)
{
    each<<<(a.n + 31) / 32, 32>>>(which, a);
}
