#include "slips.h"

static float element(int which, int i, struct data a)
{
    int cols = a.steps;
    float sum = 0;
    switch (which) {
    case ROW_STRIDE:
    case SWAPPED_ARGUMENTS:
        for (int c = 0; c < cols; c++)
            sum += a.x[i * cols + c];
        return sum;
    case MIRRORED_STORE:
        return a.x[a.n - 1 - i];
    case SHARED_INDEX:
    case SCRAMBLED:
        return a.x[(i + 1) % a.n];
    case HELPER:
    case TRANSPOSED:
    case TRANSPOSED_TILE:
        return a.x[i % (a.n / cols) * cols + i / (a.n / cols)];
    case MACRO:
        return a.x[i + (i < a.n - 1)];
    case ROUNDED_GRID:
    case TIGHT_GUARD:
        return 2 * a.x[i];
    case SHARED_GRID:
        return 4 * a.x[i];
    case ONE_SIDED_CLIP:
        return (a.x[i] > 1.5f ? 1.5f : a.x[i] < -1.5f ? -1.5f : a.x[i]) / 3;
    case NO_FLOOR:
        sum = a.x[i] - 1 < 0.625f ? 0.625f : a.x[i] - 1;
        return sum * sum;
    case FAINT_TERM:
        return a.x[i] + 0x1p-30f * a.x[(i + 1) % a.n];
    default:
        for (int k = 0; k < a.n; k++)
            sum += a.x[k];
        return sum;
    }
}

void original(int which, struct data a);

void original(int which, struct data a)
{
    int count = which == ROW_STRIDE || which == SWAPPED_ARGUMENTS ? a.n / a.steps
                : which <= SHUFFLE_DISTANCE                       ? 1
                                                                  : a.n;
    for (int i = 0; i < count; i++)
        a.y[i] = element(which, i, a);
    if (which != BINS)
        return;
    a.k[0] = a.k[1] = 0;
    for (int i = 0; i < a.n; i++)
        a.k[a.x[i] > 4]++;
}
