/* harness/check/constants.h: the float constants that a run used, as numbers to compare. */
#pragma once
#include "harness/check/inquiry.h"

/* The value is high + low, to 106 bits. */
struct ug_number {
    const struct ug_constant *constant;
    double high, low;
    bool derived; /* computed from literals, and not written in the source */
};

struct ug_numbers {
    struct ug_number *items;
    size_t count, capacity;
};

/* The finite magnitudes above zero among the literals and derived values of one side's exact run.
 */
struct ug_numbers ug_numbers_of(struct ug_inquiry *inquiry, enum ug_side side);
struct ug_number ug_number_of(const struct ug_constant *constant);

/* |a / b - 1|, or |a b - 1| if `reciprocal`; 0 where they agree to 100 bits. */
double ug_relative_distance(const struct ug_number *a, const struct ug_number *b, bool reciprocal);
/* Whether the list holds this value or its reciprocal. */
bool ug_has_equal(const struct ug_numbers *list, const struct ug_number *number);
/* Whether a literal of either side is one of a pair in inquiry->matched. */
bool ug_is_matched(const struct ug_inquiry *inquiry, enum ug_side side,
                   const struct ug_number *number);

/* `list` and one more: `literal` with the value `text`. */
struct ug_constants ug_with_substitute(struct ug_arena *arena, struct ug_constants list,
                                       const struct ug_constant *literal, const char *text);
