/* reference/number/ieee.h: float operations as the GPU does them, on bits. */
#pragma once
#include "reference/ptx/program.h"

struct ug_ieee {
    enum ug_rounding direction; /* replaces rounding to nearest */
    bool exact;                 /* ignore .approx and .ftz */
};

/* Any of the operations from UG_OP_FLOAT to UG_OP_FROM_INTEGER. */
uint64_t ug_ieee_apply(struct ug_ieee mode, const struct ug_insn *insn, const uint64_t bits[3]);

/* The calling thread's rounding mode. */
void ug_set_rounding(enum ug_rounding rounding);

/* A whole number, or NaN, clamped to an integer type as cvt does it. */
uint64_t ug_clamp_to_integer(long double whole, enum ug_type to, enum ug_type from);

static inline double ug_value_of(enum ug_type type, uint64_t bits)
{
    return type == UG_FLOAT    ? ug_float_of(bits)
           : type == UG_DOUBLE ? ug_double_of(bits)
                               : ug_decode(type, bits);
}

static inline uint64_t ug_nearest_bits(enum ug_type type, double value)
{
    return type == UG_FLOAT    ? ug_float_bits((float)value)
           : type == UG_DOUBLE ? ug_double_bits(value)
                               : ug_encode(type, value, 0, UG_NEAREST);
}

static inline int ug_outcome(double a, double b)
{
    return a < b ? UG_LESS : a > b ? UG_GREATER : a == b ? UG_EQUAL : UG_UNORDERED;
}

/* outcomes & ug_outcome(x, y), as 0 or 1, in a form that vectorises. */
#define UG_OUTCOME_IN(outcomes, x, y)                                                              \
    (uint64_t)((((x) < (y)) & (outcomes)) | (((x) == (y)) & (outcomes) >> 1) |                     \
               (((x) > (y)) & (outcomes) >> 2) |                                                   \
               (((int)((x) != (x)) | ((y) != (y))) & (outcomes) >> 3))
