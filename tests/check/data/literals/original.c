#include <stdbool.h>

#include "forms.h"

static double gauss(double x)
{
    double sum = 0;
    for (int sign = -1; sign <= 1; sign += 2)
        sum += (18 - sign * sqrt(30)) * cosh(sqrt(x * x * (3 + sign * 2 * sqrt(1.2)) / 7));
    return sum / 36;
}

static double value(int which, float x, struct data a)
{
    switch (which) {
    case TENTH_FROM_INPUT:
        return (double)x * a.x[1] + 0.37;
    case SPHERE:
        return 4.0 * M_PI * x * x * x / 3.0;
    case BELL:
        return exp(-(double)x) / sqrt(2.0 * x * x * M_PI);
    case QUADRATURE:
        return gauss(x);
    case FOLDED_IN_ORIGINAL:
        return 8.987552e9 * x;
    case LARGE:
        return exp(-(double)x);
    default:
        return with_tie(a.steps, false, x);
    }
}

void original(int which, struct data a)
{
    for (int i = 0; i < a.n; i++)
        a.y[i] = (float)value(which, a.x[i], a);
}
