#include "harness/measure/squares.h"

#include <math.h>

/* Added to the diagonal, as a share of it: above what coefficients of six digits leave in doubt. */
static const double ridge = 1e-10;

struct ug_squares ug_squares_of(struct ug_arena *arena, size_t count)
{
    return (struct ug_squares){count, UG_NEW(arena, double, count *count),
                               UG_NEW(arena, double, count)};
}

void ug_squares_add(struct ug_squares *squares, const double *row, double value)
{
    for (size_t a = 0; a < squares->count; a++) {
        squares->right[a] += row[a] * value;
        for (size_t b = 0; row[a] != 0 && b <= a; b++)
            squares->normal[a * squares->count + b] += row[a] * row[b];
    }
}

/* Cholesky's method, in place. */
const double *ug_squares_solve(struct ug_squares *squares)
{
    size_t count = squares->count;
    double *lower = squares->normal, *x = squares->right, largest = 0;
    for (size_t a = 0; a < count; a++)
        largest = fmax(largest, lower[a * count + a]);
    for (size_t a = 0; a < count; a++) {
        double *row = &lower[a * count];
        row[a] += ridge * (largest > 0 ? largest : 1);
        for (size_t b = 0; b <= a; b++) {
            for (size_t c = 0; c < b; c++)
                row[b] -= row[c] * lower[b * count + c];
            row[b] = b < a ? row[b] / lower[b * count + b] : sqrt(row[b]);
            x[a] = b < a ? x[a] - row[b] * x[b] : x[a] / row[b];
        }
    }
    for (size_t a = count; a-- > 0;) {
        for (size_t b = a + 1; b < count; b++)
            x[a] -= lower[b * count + a] * x[b];
        x[a] /= lower[a * count + a];
    }
    return x;
}
