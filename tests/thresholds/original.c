#include <float.h>
#include <math.h>

#include "situations.h"

static double value(int which, double x, int i)
{
    static const int primes[] = {5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
    double root = x, sum = 0;
    switch (which) {
    case CIRCLE:
    case WRONG_CIRCLE:
    case SHORT_CIRCLE:
        return M_PI * x;
    case ROOT_OF_SEVEN:
    case LONG_ROOT_OF_SEVEN:
        return sqrt(7 * x);
    case SIX_ROOTS:
    case TEN_ROOTS:
        for (int k = 0; k < (which == SIX_ROOTS ? 6 : 10); k++)
            sum += sqrt(primes[k] * x * x);
        return sum;
    case INTEREST:
        return x * pow(1.1, 8);
    case DEGREES:
        return sin(x * M_PI / 180);
    case MASK:
        return i ? x : exp(-HUGE_VAL);
    case COARSE_NEWTON:
        while (fabs(root * root - x) > 1e-12)
            root = (root + x / root) / 2;
        return root;
    case RELAXATION:
    case HALVING:
        while (x > 1e-4)
            x *= 0.75;
        return 1 + x;
    case EPSILON:
        return x + DBL_EPSILON;
    case LARGE_OFFSET:
        return x;
    case ABSORBED:
        return 1e-90 * x;
    case LOGISTIC:
        for (int step = 0; step < 2000; step++)
            x = 3.9 * x * (1 - x);
        return x;
    default:
        return x * x;
    }
}

void original(int which, const float *x, double *y, double *d, double *h, int n)
{
    for (int i = 0; i < n; i++)
        y[i] = d[i] = h[i] = value(which, x[i], i);
}
