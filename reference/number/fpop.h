/* reference/number/fpop.h: one float operation, as a number system is asked to do it. */
#pragma once
#include "base/type.h"

/* A comparison's mode is the set of outcomes that make it true. */
enum { UG_LESS = 1, UG_EQUAL = 2, UG_GREATER = 4, UG_UNORDERED = 8 };
/* Likewise for UG_OP_CLASSIFY. */
enum { UG_IS_ZERO = 1, UG_IS_SUBNORMAL = 2, UG_IS_NORMAL = 4, UG_IS_INFINITE = 8, UG_IS_NAN = 16 };

enum {
    UG_FTZ = 1 << 1,
    UG_APPROX = 1 << 2,
    UG_TENSOR = 1 << 12,      /* part of a tensor-core sum, whose rounding is unspecified */
    UG_FULL_RANGE = 1 << 13,  /* div.full, which unlike div.approx takes any divisor */
    UG_TIES_AWAY = 1 << 14,
};
