/* harness/search/dice.h: a search's own random choices, the same on every machine. */
#pragma once
#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#include "harness/case/draw.h"

struct ug_dice {
    struct ug_draw draw;
};

/* Each purpose and turn has its own, so that none disturbs another. */
static inline struct ug_dice ug_dice_for(uint64_t seed, const char *purpose, uint64_t turn)
{
    return (struct ug_dice){{seed, ug_draw_stream(purpose), 0, turn}};
}

static inline double ug_between(struct ug_dice *dice, double low, double high)
{
    dice->draw.index++;
    return ug_draw_uniform(&dice->draw, low, high);
}

static inline bool ug_chance(struct ug_dice *dice, double share)
{
    return ug_between(dice, 0, 1) < share;
}

/* `count` is above 0. */
static inline size_t ug_below(struct ug_dice *dice, size_t count)
{
    dice->draw.index++;
    return (size_t)ug_draw_integer(&dice->draw, 0, (int64_t)count);
}

/* From 2^-bits to 1, with every binade as likely. */
static inline double ug_any_scale(struct ug_dice *dice, int bits)
{
    return ldexp(ug_between(dice, 0.5, 1), -(int)ug_below(dice, bits));
}

#define UG_PICK(dice, list) ((list).items[ug_below(dice, (list).count)])
