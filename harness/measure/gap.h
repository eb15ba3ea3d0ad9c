/* harness/measure/gap.h: the error of each element, which every statistic is made from. */
#pragma once
#include "harness/measure/measure.h"

enum { UG_GAP_BLOCK = 512 };

/* An array for each member, so that the common case runs in vector instructions. An element that
 * is not compared has no error. */
struct ug_gaps {
    size_t count;
    double abs[UG_GAP_BLOCK], rel[UG_GAP_BLOCK], ulp[UG_GAP_BLOCK];
    double used[UG_GAP_BLOCK]; /* of the budget; above 1 is over it */
    uint8_t compared[UG_GAP_BLOCK];
};

/* The gaps of the elements from `first` on: a block, or what is left. */
void ug_find_gaps(const struct ug_yardstick *stick, const struct ug_array *got, size_t first,
                  struct ug_gaps *gaps);

/* Element i with its tail and scale, rounded to long double. */
long double ug_wide_value(const struct ug_array *array, size_t i);
