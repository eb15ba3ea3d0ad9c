/* harness/search/palette.h: the values of a draw at which code tends to go wrong. */
#pragma once
#include "harness/search/dice.h"
#include "harness/search/space.h"

enum ug_hue {
    UG_ZERO,
    UG_LOW_END,
    UG_HIGH_END,
    UG_LITERAL,      /* of the program's, or its negative */
    UG_NEAR_LITERAL, /* a step or a little further from one */
    UG_ROUND,        /* a small multiple of a power of two */
    UG_ANY_SCALE,    /* as likely in each binade */
    UG_ANY_VALUE,
    UG_HUE_COUNT
};

/* For element i, within its support. Where that has no such value, the nearest. */
double ug_special_value(struct ug_dice *dice, const struct ug_space *space,
                        const struct ug_drawn *drawn, size_t i, enum ug_hue hue);
