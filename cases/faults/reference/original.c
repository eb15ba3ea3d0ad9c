#include <math.h>

void decibels(const float *power, float *level, int n)
{
    for (int i = 0; i < n; i++)
        level[i] = 10 * log10f(power[i]);
}
