/* harness/measure/gap.h: each element's error and budget, which every statistic is made from. */
#pragma once
#include "base/array.h"
#include "base/result.h"

/* A reference, with what is needed to judge values against it. Elements that the reference left
 * unwritten are never compared. One that only the values left unwritten is infinitely wrong. */
struct ug_yardstick {
    const struct ug_array *want;
    const uint8_t *selected; /* one byte an element; NULL for all */
    struct ug_budget budget;
    enum ug_type type; /* the port's, whose ULPs the budget counts on every path */
    double scale;      /* the largest finite |want| among the selected */
};

struct ug_yardstick ug_yardstick(const struct ug_array *want, const uint8_t *selected,
                                 struct ug_budget budget, enum ug_type type);

/* True if none of ulp, rel, abs and norm is given. */
bool ug_budget_is_empty(const struct ug_budget *budget);

/* The largest absolute error that the budget allows at element i. An empty budget allows integers
 * nothing, and floats a tenth of the scale: some digit must survive. */
double ug_allowed_error(const struct ug_yardstick *stick, size_t i);
bool ug_within_budget(const struct ug_yardstick *stick, const struct ug_array *got, size_t i);
/* Whether `over` elements over budget are too many, given `outliers`. */
bool ug_too_many_over(const struct ug_yardstick *stick, size_t over);
size_t ug_count_over_budget(const struct ug_yardstick *stick, const struct ug_array *got);

/* |got[i] - want[i]| in ULPs of got's type at want[i], which is not rounded first. An infinity
 * that is want[i] correctly rounded is 0.5 ULP away, though its other errors are infinite. */
double ug_ulp_error(const struct ug_array *got, const struct ug_array *want, size_t i);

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
