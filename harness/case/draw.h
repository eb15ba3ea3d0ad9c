/* harness/case/draw.h: seeded random values that are the same on every machine. */
#pragma once
#include <stdint.h>

/* A draw is a function of these alone, so no buffer, element or call disturbs another. */
struct ug_draw {
    uint64_t seed;
    uint64_t stream; /* from ug_draw_stream */
    uint64_t index;  /* of the element */
    uint64_t number; /* of the call in the expression, from the left */
};

uint64_t ug_draw_stream(const char *name);

double ug_draw_uniform(const struct ug_draw *draw, double low, double high);
double ug_draw_normal(const struct ug_draw *draw, double mean, double deviation);
/* Needs finite bounds above 0. */
double ug_draw_loguniform(const struct ug_draw *draw, double low, double high);
/* Needs low < high, which is excluded. */
int64_t ug_draw_integer(const struct ug_draw *draw, int64_t low, int64_t high);
