/* reference/number/ieee.h: float operations as the GPU does them, on bits. */
#pragma once
#include "reference/number/fpop.h"

struct ug_ieee_mode {
    enum ug_rounding direction; /* replaces rounding to nearest */
    bool exact;                 /* ignore .approx and .ftz */
};

uint64_t ug_ieee_result(struct ug_ieee_mode mode, const struct ug_fpop *op, const uint64_t bits[3]);

/* The calling thread's rounding mode. */
void ug_set_rounding(enum ug_rounding rounding);

/* A whole number, or NaN, clamped to an integer type as cvt does it. */
uint64_t ug_clamp_to_integer(long double whole, enum ug_type to, enum ug_type from);
