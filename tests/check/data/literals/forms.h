/* What both sides of these scenarios are made of. The test runs it too, for the right answers. */
#pragma once
#include <math.h>

#include "../scenarios.h"

#ifdef __CUDACC__
#define SHARED static __device__
#else
#define SHARED static inline
#endif

/* The port has the form `which`, and with `variant` takes a tie in; the original has `steps`. */
enum form {
    ABOVE_LITERAL,
    ABOVE_BY_DIFFERENCE,
    ABOVE_NEGATED,
    ABOVE_BY_PRODUCT,
    ABOVE_BY_QUOTIENT,
    ABOVE_STORED,
    ABOVE_NARROWED,
    ABOVE_AFTER_MAXIMUM,
    ABOVE_DOUBLE,
    ABOVE_SEVEN_TENTHS,
    ABOVE_OR_WRONG,
    ABOVE_THEN_OFFSET, /* which the port with `variant` also reassociates */
    ABOVE_THEN_SCALED, /* or unfolds */
    ABOVE_FURTHER,     /* than 0.7f, with `variant` */
    BESIDE,
    BESIDE_BY_EQUALITY,
    OFFSET,
    OFFSET_BY_QUOTIENT,
    OFFSET_IN_DOUBLE,
    BIN_BY_FLOOR,
    BIN_BY_CEILING,
    BIN_BY_CAST,
    ABOVE_BY_NEGATED_DIFFERENCE,
    ABOVE_BY_WIDE_DIFFERENCE,
    STEP_BY_QUOTIENT,
    STEP_BY_FOLDED_PRODUCT,
    TENTH_FROM_INPUT, /* which the original reads where the port has a literal */
    /* In these the port has the constant folded, and with `variant` has it wrong. */
    SPHERE,
    BELL,
    QUADRATURE,
    FOLDED_IN_ORIGINAL,
    /* `variant` gives the tail the wrong sign; at full size, it copies the input or stores zeros.
     */
    TAIL,
    SINE,
    LARGE,
};

#define ABOVE(a, b) ((inclusive ? (a) >= (b) : (a) > (b)) ? x : -1)

SHARED float with_tie(int form, bool inclusive, float x)
{
    volatile float stored = 0.1f;
    volatile double wide = 0.1;
    switch (form) {
    case ABOVE_LITERAL:
        return ABOVE(x, 0.1f);
    case ABOVE_BY_DIFFERENCE:
        return ABOVE(x - 0.1f, 0);
    case ABOVE_NEGATED:
        return ABOVE(-0.1f, -x);
    case ABOVE_BY_PRODUCT:
        return ABOVE(x * 10, 1);
    case ABOVE_BY_QUOTIENT:
        return ABOVE(x / 0.1f, 1);
    case ABOVE_STORED:
        return ABOVE(x, stored);
    case ABOVE_NARROWED:
        return ABOVE(x, (float)wide);
    case ABOVE_AFTER_MAXIMUM:
        return ABOVE(fmaxf(x, 0.05f), 0.1f);
    case ABOVE_DOUBLE:
        return ABOVE(x, 0.1);
    case ABOVE_SEVEN_TENTHS:
        return ABOVE(x, 0.7f);
    case ABOVE_OR_WRONG:
        return x > 0.1f ? x : x > 0.05f ? -2 : -1;
    case ABOVE_THEN_OFFSET:
        return ABOVE(-x, -0.1f) > -1 ? (inclusive ? x - 0.1f + 4 : x + 4 - 0.1f) : -1;
    case ABOVE_THEN_SCALED:
        return ABOVE(-x, -0.1f) > -1 ? (inclusive ? (x + 1) / 1.5f / 1.7f : 0.39215686f * (x + 1))
                                     : 0;
    case ABOVE_FURTHER:
        return x < (inclusive ? 0.707f : 0.7f) ? x : -1;
    case ABOVE_BY_NEGATED_DIFFERENCE:
        return ABOVE(0, 0.0f - (x - 0.1f));
    case ABOVE_BY_WIDE_DIFFERENCE:
        return ABOVE((float)((double)x - 0.1f), 0);
    case STEP_BY_QUOTIENT:
        return ceilf(x / 0.6f) + 0.6f;
    case STEP_BY_FOLDED_PRODUCT:
        return ceilf(1.6666667f * x) + 0.6f;
    case BESIDE:
        return x < 0.3f || x > 0.3f ? x * 0.37f : 0;
    case BESIDE_BY_EQUALITY:
        return x != 0.3f ? (float)(x * 0.37) : 0;
    case OFFSET_BY_QUOTIENT:
        return x - 1.0f / 10;
    case OFFSET:
        return x - 0.1f;
    case OFFSET_IN_DOUBLE:
        return (float)(x - 0.1);
    case BIN_BY_FLOOR:
        return floorf(x / 0.1f);
    case BIN_BY_CEILING:
        return ceilf(x / 0.1f);
    default:
        return (float)(int)(x * 10);
    }
}
