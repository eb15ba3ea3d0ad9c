/* harness/measure/squares.h: least squares, for equations whose coefficients are at most 1. */
#pragma once
#include "base/arena.h"

struct ug_squares {
    size_t count;   /* of unknowns */
    double *normal; /* the lower triangle of count x count */
    double *right;
};

struct ug_squares ug_squares_of(struct ug_arena *arena, size_t count);
/* The equation row . x = value. */
void ug_squares_add(struct ug_squares *squares, const double *row, double value);
/* Once. What the equations leave open, or all but, is as small as it can be. */
const double *ug_squares_solve(struct ug_squares *squares);
