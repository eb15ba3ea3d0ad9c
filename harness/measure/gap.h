/* harness/measure/gap.h: the error of each element, which every statistic is made from. */
#pragma once
#include "harness/measure/measure.h"

struct ug_gap {
    double abs, rel, ulp;
    double used; /* of the budget: 1 at its edge */
    bool compared, over;
};

enum { UG_GAP_BLOCK = 512 };

/* The gaps of the elements from `first` on. Returns how many: a block, or what is left. */
size_t ug_gaps(const struct ug_yardstick *stick, const struct ug_array *got, size_t first,
               struct ug_gap gaps[UG_GAP_BLOCK]);

/* Element i with its tail and scale, rounded to long double. */
long double ug_wide_value(const struct ug_array *array, size_t i);
