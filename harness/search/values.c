/* harness/search/values.c: patterns in the draws: ends, zeros, literals, ties, repeats and orders.
 * A pattern covers many elements, so that one run tries many candidates. */
#include "harness/search/palette.h"
#include "harness/search/strategies.h"

enum { LONGEST_SHORT_RUN = 4 };

/* One draw of one input, as a pattern sets it. */
struct canvas {
    struct ug_dice dice;
    const struct ug_space *space;
    const struct ug_case *loaded;
    const struct ug_point *point;
    const struct ug_drawn *drawn;
    double *pins;
};

static double special(struct canvas *canvas, size_t i, enum ug_hue hue)
{
    return ug_special_value(&canvas->dice, canvas->space, canvas->drawn, i, hue);
}

static enum ug_hue any_hue(struct canvas *canvas)
{
    return ug_below(&canvas->dice, UG_HUE_COUNT);
}

static double any_density(struct canvas *canvas)
{
    double one = 2.0 / (double)canvas->drawn->count;
    const double densities[] = {1, 0.5, 0.5, 0.1, one};
    return densities[ug_below(&canvas->dice, UG_COUNT(densities))];
}

static void all_special(struct canvas *canvas)
{
    for (size_t i = 0; i < canvas->drawn->count; i++)
        canvas->pins[i] = special(canvas, i, any_hue(canvas));
}

/* Draws that share their dice get the same places, and so zeros meet zeros. */
static void sprinkle(struct canvas *canvas)
{
    enum ug_hue hue = any_hue(canvas);
    double density = any_density(canvas);
    struct ug_dice places = ug_dice_for(ug_below(&canvas->dice, UINT32_MAX), "places", 0);
    for (size_t i = 0; i < canvas->drawn->count; i++)
        if (ug_chance(&places, density))
            canvas->pins[i] = special(canvas, i, hue);
}

static void constant(struct canvas *canvas)
{
    double value = special(canvas, canvas->drawn->count - 1, any_hue(canvas));
    for (size_t i = 0; i < canvas->drawn->count; i++)
        canvas->pins[i] = value;
}

static void few_levels(struct canvas *canvas)
{
    double levels[4];
    size_t count = 2 + ug_below(&canvas->dice, UG_COUNT(levels) - 1);
    for (size_t k = 0; k < UG_COUNT(levels); k++)
        levels[k] = special(canvas, canvas->drawn->count - 1, any_hue(canvas));
    for (size_t i = 0; i < canvas->drawn->count; i++)
        canvas->pins[i] = levels[ug_below(&canvas->dice, count)];
}

/* All near one end, or on one side of 0, or all tiny. */
static void band(struct canvas *canvas)
{
    const struct ug_drawn *drawn = canvas->drawn;
    size_t kind = ug_below(&canvas->dice, 5);
    double width =
        kind == 2 || kind == 3 ? 1 : ug_any_scale(&canvas->dice, kind == 4 ? 24 : 10) / 2;
    for (size_t i = 0; i < drawn->count; i++) {
        double low = drawn->low[i], high = drawn->high[i], zero = fmin(fmax(0, low), high);
        double from = kind == 0 ? low : kind == 1 ? high : zero;
        double to = kind == 0 || kind == 3 ? high : kind == 4 ? drawn->values[i] : low;
        canvas->pins[i] = from + (to - from) * width * ug_between(&canvas->dice, 0, 1);
    }
}

/* The length of a row, if the case has such a thing; or a short one. */
static size_t any_length(struct canvas *canvas)
{
    const struct ug_job *job = &canvas->loaded->jobs[UG_PORT];
    const struct ug_param *param = job->params.count ? &UG_PICK(&canvas->dice, job->params) : NULL;
    size_t length = 2 + ug_below(&canvas->dice, LONGEST_SHORT_RUN - 1);
    bool is_row = param && !ug_is_float(param->type) && param->bits > 1 &&
                  param->bits < canvas->drawn->count && ug_chance(&canvas->dice, 0.8);
    return is_row ? param->bits : length;
}

/* Whole rows, or columns, of one value. */
static void stripes(struct canvas *canvas)
{
    size_t length = any_length(canvas), count = canvas->drawn->count;
    bool across = ug_chance(&canvas->dice, 0.25);
    for (size_t k = 0; k < (across ? length : (count + length - 1) / length); k++) {
        size_t first = across ? k : k * length,
               end = across ? count : UG_MIN(first + length, count);
        double value = first < end ? special(canvas, first, any_hue(canvas)) : NAN;
        value = ug_chance(&canvas->dice, 0.5) ? value : NAN;
        for (size_t i = first; i < end; i += across ? length : 1)
            canvas->pins[i] = value;
    }
}

/* Rows that each lie on one side of the middle, or near an end. */
static void banded_rows(struct canvas *canvas)
{
    const struct ug_drawn *drawn = canvas->drawn;
    size_t length = any_length(canvas);
    bool is_low = false;
    double width = 0;
    for (size_t i = 0; i < drawn->count; i++) {
        if (i % length == 0) {
            is_low = ug_chance(&canvas->dice, 0.5);
            width = ug_any_scale(&canvas->dice, 4) / 2;
        }
        double offset = width * ug_between(&canvas->dice, 0, drawn->high[i] - drawn->low[i]);
        canvas->pins[i] = is_low ? drawn->low[i] + offset : drawn->high[i] - offset;
    }
}

/* Elements equal to an earlier one, or to the same of another buffer, or opposite to it. */
static void ties(struct canvas *canvas)
{
    const struct ug_drawn *drawn = canvas->drawn,
                          *other = UG_PICK(&canvas->dice, canvas->loaded->drawn);
    const struct ug_pins *set = ug_pins_for(&canvas->point->pins, other->name, other->number);
    size_t lag = other != drawn ? 0 : ug_chance(&canvas->dice, 0.5) ? 1 : any_length(canvas);
    double sign = ug_chance(&canvas->dice, 0.25) ? -1 : 1, density = any_density(canvas);
    for (size_t i = lag; i < drawn->count && other->count; i++) {
        size_t at = (i - lag) % other->count;
        if (ug_chance(&canvas->dice, density))
            canvas->pins[i] =
                sign * (set && !isnan(set->values[at]) ? set->values[at] : other->values[at]);
    }
}

static void ordered(struct canvas *canvas)
{
    const struct ug_drawn *drawn = canvas->drawn;
    bool falls = ug_chance(&canvas->dice, 0.5);
    for (size_t i = 0; i < drawn->count; i++) {
        double share = ((double)i + ug_between(&canvas->dice, 0, 1)) / (double)drawn->count;
        canvas->pins[i] =
            drawn->low[i] + (drawn->high[i] - drawn->low[i]) * (falls ? 1 - share : share);
    }
}

/* The extreme in the first or last place, where a reduction may miss it; or in two, as a tie. */
static void outlier(struct canvas *canvas)
{
    size_t count = canvas->drawn->count, length = any_length(canvas);
    enum ug_hue hue = ug_chance(&canvas->dice, 0.5) ? UG_HIGH_END : UG_LOW_END;
    length = length > LONGEST_SHORT_RUN ? length : count;
    size_t kind = ug_below(&canvas->dice, 3);
    for (size_t first = 0; first < count; first += length)
        for (size_t k = 0; k < (kind == 2 ? 2 : 1); k++) {
            size_t i = first + (kind == 0   ? 0
                                : kind == 1 ? length - 1
                                            : ug_below(&canvas->dice, length));
            if (i < count)
                canvas->pins[i] = special(canvas, i, hue);
        }
}

static void as_drawn(struct canvas *canvas)
{
    (void)canvas;
}

static void (*const patterns[])(struct canvas *) = {
    all_special, sprinkle, few_levels, band,    stripes,  ties,     constant,
    banded_rows, outlier,  sprinkle,   ordered, sprinkle, as_drawn,
};

/* The first rounds give every draw the same pattern. */
static struct ug_point paint(struct ug_arena *arena, struct ug_hunt *hunt, size_t turn)
{
    const struct ug_space *space = &hunt->space;
    struct ug_dice dice = ug_dice_for(space->origin.seed, "values", turn);
    size_t round = turn / UG_COUNT(patterns);
    struct ug_foothold foothold =
        round && ug_chance(&dice, 0.5) ? UG_PICK(&dice, hunt->footholds) : hunt->home;
    foothold = foothold.work > 2 * hunt->home.work ? hunt->home : foothold;
    struct ug_point point = ug_point_bare(arena, space, &foothold.point);
    struct ug_case loaded;
    point.seed = ug_below(&dice, UINT32_MAX);
    bool is_loaded = ug_load_point(space, &point, &loaded);
    bool in_step = round % 2 == 1, mixes = round > 1 && ug_chance(&dice, 0.5);
    for (size_t k = 0; is_loaded && k < loaded.drawn.count; k++) {
        const struct ug_drawn *drawn = loaded.drawn.items[k];
        size_t pattern = (mixes ? ug_below(&dice, UG_COUNT(patterns)) : turn) % UG_COUNT(patterns);
        struct canvas canvas = {ug_dice_for(point.seed, "pattern", in_step ? 0 : k),
                                space,
                                &loaded,
                                &point,
                                drawn,
                                ug_point_pins(arena, &point, drawn)};
        if (drawn->count && !(mixes && ug_chance(&dice, 0.3)))
            patterns[pattern](&canvas);
    }
    ug_arena_free(&loaded.arena);
    return point;
}

static bool step(struct ug_hunt *hunt, void *state)
{
    size_t *turn = state, count = ug_batch_size(hunt->home.work);
    struct ug_arena scratch = {0};
    struct ug_point points[UG_LARGEST_BATCH];
    if (!hunt->space.own.drawn.count)
        return false;
    for (size_t k = 0; k < count; k++)
        points[k] = paint(&scratch, hunt, (*turn)++);
    ug_try(hunt, points, count, NULL);
    ug_arena_free(&scratch);
    return true;
}

const struct ug_strategy ug_values = {"trying special values", 3, sizeof(size_t), step};
