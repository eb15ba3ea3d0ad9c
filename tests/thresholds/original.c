#include <float.h>
#include <math.h>

#include "situations.h"

static double value(int which, double x, int i)
{
    double root = x;
    switch (which) {
    case CIRCLE:
    case SHORT_CIRCLE:
        return M_PI * x;
    case ROOT_OF_SEVEN:
    case LONG_ROOT_OF_SEVEN:
        return sqrt(7 * x);
    case DEGREES:
        return sin(x * M_PI / 180);
    case MASK:
        return i ? x : exp(-INFINITY);
    case COARSE_NEWTON:
        while (fabs(root * root - x) > 1e-12)
            root = (root + x / root) / 2;
        return root;
    case RELAXATION:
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
