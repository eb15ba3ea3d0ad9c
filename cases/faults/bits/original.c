#include <math.h>

void cube_root(const float *x, float *root, int n)
{
    for (int i = 0; i < n; i++)
        root[i] = cbrtf(x[i]);
}
