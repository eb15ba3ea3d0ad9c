/* harness/check/gap.h: where the port's exact result differs from the reference. */
#pragma once
#include <math.h>

#include "harness/check/inquiry.h"

/* Sizes are relative to each output's scale, and an infinite one counts as 2^100. */
struct ug_gap {
    size_t count;
    size_t output, index; /* the worst element */
    double worst, total;
};

static inline double ug_distance(const struct ug_array *a, const struct ug_array *b, size_t i)
{
    return (double)fabsl(ug_array_difference(a, i, b, i));
}

/* Whether element i differs by more than noise, the literal floor and `method` allow. */
bool ug_differs(const struct ug_inquiry *inquiry, size_t k, const struct ug_array *port, size_t i);
struct ug_gap ug_find_gap(const struct ug_inquiry *inquiry, const struct ug_array *port);

/* The largest distance over the compared elements. */
double ug_largest_distance(const struct ug_subject *subject, const struct ug_array *a,
                           const struct ug_array *b);
/* The subject's scale, or 1 where its reference is all zeros. */
double ug_scale_of(const struct ug_subject *subject);
/* Bit for bit, and written alike, over the selected elements of every output. */
bool ug_same_outputs(const struct ug_inquiry *inquiry, const struct ug_array *a,
                     const struct ug_array *b);
/* False for NULL: a run that did not end is within no budget. */
bool ug_outputs_fit(const struct ug_inquiry *inquiry, const struct ug_array *outputs);
void ug_set_reference(struct ug_subject *subject, const struct ug_array *want);
