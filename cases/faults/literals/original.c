#include <math.h>

void decay(double *amount, double rate, int steps, int n)
{
    for (int i = 0; i < n; i++)
        amount[i] *= exp(-rate * steps);
}
