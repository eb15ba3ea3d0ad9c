/* harness/pairing/printed.h: the numbers that a program printed in MPFR, in order. */
#pragma once
#include "harness/pairing/plan.h"

struct ug_number_printed {
    const struct ug_reading *reading;
    size_t index;
};

struct ug_printout {
    struct ug_number_printed *items;
    size_t count, capacity;
};

static inline const struct ug_datum *ug_datum_printed(struct ug_number_printed number)
{
    return &number.reading->values[0].items[number.index];
}

bool ug_printed_differ(struct ug_number_printed ours, struct ug_number_printed theirs);
/* Threads print in no set order. So where a launch's lines differ from the original's as they
 * stand, both are sorted. False if they are of several kinds, and cannot be. The two are of one
 * length. */
bool ug_align_crowds(const struct ug_printout numbers[UG_SIDE_COUNT], struct ug_error *err);
