/* tests/verdict/literals.h: the constants that a side of a story uses. */
#pragma once
#include "tests/verdict/story.h"

/* `list`, and `count` float literals of so many digits: `value`, and steps of a thousandth up. */
static inline struct ug_constants with_literals(struct folder *folder, struct ug_constants list,
                                                double value, int digits, int count)
{
    for (int n = 0; n < count; n++) {
        double next = value * (1 + n / 1000.0);
        UG_PUSH(&folder->arena, list,
                (struct ug_constant){UG_FLOAT, ug_float_bits((float)next),
                                     ug_format(&folder->arena, "%.17g", next), .digits = digits});
    }
    return list;
}

#define SERIES(value, digits, count)                                                               \
    with_literals(*state, (struct ug_constants){0}, value, digits, count)
#define LITERAL(value, digits) SERIES(value, digits, 1)
#define AND(list, value, digits) with_literals(*state, list, value, digits, 1)
