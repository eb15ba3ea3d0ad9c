#include <math.h>

void tone(const float *phase, float *sample, int n)
{
    for (int i = 0; i < n; i++)
        sample[i] = sinf(phase[i]);
}
