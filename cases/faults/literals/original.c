#include <math.h>

void decay(double *amount, double rate, int steps, int n)
{
    double kept = exp(-rate);
    for (int i = 0; i < n; i++)
        for (int s = 0; s < steps; s++)
            amount[i] *= kept;
}
