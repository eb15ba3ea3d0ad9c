#include <math.h>
#include <stdlib.h>

static int by_value(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static double thirds(const float *x, int from, int to, int step)
{
    double sum = 0;
    for (int i = from; i < to; i += step)
        sum += x[i] / 3.0;
    return sum;
}

static double of_group(const float *x, int i, int size)
{
    return thirds(x, i / size * size, i / size * size + size, 1);
}

void serial(float *groups, double *primitives, float *sorted, float *staged, float *totals,
            float *large, const float *x, int n)
{
    for (int i = 0; i < n; i++) {
        int tile = i / 8 * 8, warp = i / 32 * 32, block = i / 128 * 128;
        float largest = 0;
        for (int j = tile; j < tile + 8; j++)
            largest = fmaxf(largest, x[j] / 3);
        groups[i] = of_group(x, i, 32) + largest + thirds(x, tile, i + 1, 1) + x[i ^ 1] / 3 + 48 +
                    of_group(x, i, 64) + thirds(x, warp + i % 2, warp + 32, 2);
        primitives[i] = thirds(x, block, i, 1) + (i == block ? of_group(x, i, 128) : 0) +
                        (i == warp ? of_group(x, i, 32) : 0);
        sorted[i] = x[i];
        staged[i] = x[i ^ 1] + x[i ^ 33] + x[i ^ 65] + x[i ^ 97] + x[n - 1 - i] / 3;
        totals[1] = fmaxf(totals[1], x[i] / 3);
        if (x[i] > 1.5f)
            *large++ = x[i] / 3;
    }
    for (int block = 0; block < n; block += 128)
        qsort(sorted + block, 128, sizeof *sorted, by_value);
    totals[0] = thirds(x, 0, n, 1);
    totals[2] = thirds(x, 0, n, 16);
}
