#include "harness/search/palette.h"

enum { BINADES = 40, FINEST_GRID = 4, TRIES = 6 };

/* The first literal that is not below `value`. */
static size_t first_from(const struct ug_reals *literals, double value)
{
    size_t low = 0, high = literals->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (literals->items[middle] < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static double literal_within(struct ug_dice *dice, const struct ug_reals *literals, double low,
                             double high)
{
    size_t up = first_from(literals, low), down = first_from(literals, -high);
    size_t ups = UG_MAX(first_from(literals, nextafter(high, INFINITY)), up) - up;
    size_t downs = UG_MAX(first_from(literals, nextafter(-low, INFINITY)), down) - down;
    if (!ups && !downs)
        return ug_between(dice, low, high);
    size_t pick = ug_below(dice, ups + downs);
    return pick < ups ? literals->items[up + pick] : 0 - literals->items[down + pick - ups];
}

static double near(struct ug_dice *dice, const struct ug_drawn *drawn, double value)
{
    int side = ug_chance(dice, 0.5) ? 1 : -1;
    if (drawn->type == UG_INT64 || (value != 0 && ug_chance(dice, 0.5)))
        return ug_drawn_step(drawn, value, side);
    return value + side * (value != 0 ? fabs(value) : 1) * ug_any_scale(dice, 20) / 8;
}

static double round_value(struct ug_dice *dice, double low, double high)
{
    if (!(high > low))
        return low;
    double grid = ldexp(1, ilogb(high - low) - 1 - (int)ug_below(dice, FINEST_GRID));
    grid = grid > 1 && ug_chance(dice, 0.5) ? 0.5 : grid;
    return grid * rint(ug_between(dice, low, high) / grid);
}

static double any_scale(struct ug_dice *dice, double low, double high)
{
    double end = low >= 0 || (high > 0 && ug_chance(dice, 0.5)) ? high : low;
    double nearest = fmax(low, fmin(0, high));
    int binades = nearest != 0 ? ilogb(end) - ilogb(nearest) + 1 : BINADES;
    for (int tries = 0; tries < TRIES; tries++) {
        double value = end * ug_any_scale(dice, binades);
        if (value >= low && value <= high)
            return value;
    }
    return ug_between(dice, low, high);
}

double ug_special_value(struct ug_dice *dice, const struct ug_space *space,
                        const struct ug_drawn *drawn, size_t i, enum ug_hue hue)
{
    double low = drawn->low[i], high = drawn->high[i];
    if (!(low < high))
        return low;
    double value = hue == UG_ZERO       ? 0
                   : hue == UG_LOW_END  ? low
                   : hue == UG_HIGH_END ? high
                   : hue == UG_LITERAL  ? literal_within(dice, &space->literals, low, high)
                   : hue == UG_NEAR_LITERAL
                       ? near(dice, drawn, literal_within(dice, &space->literals, low, high))
                   : hue == UG_ROUND     ? round_value(dice, low, high)
                   : hue == UG_ANY_SCALE ? any_scale(dice, low, high)
                                         : ug_between(dice, low, high);
    return fmin(fmax(ug_drawn_step(drawn, value, 0), low), high);
}
