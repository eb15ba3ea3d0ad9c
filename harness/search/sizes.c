/* harness/search/sizes.c: other values of the params: the edges of warps, blocks and tiles, primes,
 * and dimensions that are unequal. */
#include <stdlib.h>

#include "base/dictionary.h"
#include "harness/search/dice.h"
#include "harness/search/strategies.h"

enum { WARP = 32, LARGEST_BLOCK = 1024, SMALLEST_TILE = 4, MOST_TILES = 12, MOST_REPEATS = 200 };

/* No one input may be expected to take more than this share of the work. */
#define LARGEST_SHARE 0.2
/* Those below this share keep their order, and the others come cheapest first. */
#define SMALL_SHARE 0.01

static void note(struct ug_space *space, struct ug_knob *knob, double wanted)
{
    double value = ug_knob_snap(knob, wanted);
    UG_EACH (known, knob->notable)
        if (*known == value)
            return;
    UG_PUSH(&space->arena, knob->notable, value);
}

static void note_edge(struct ug_space *space, struct ug_knob *knob, double edge)
{
    double step = knob->type == UG_FLOAT || knob->type == UG_DOUBLE ? ug_ulp(knob->type, edge)
                                                                    : fmax(knob->range.step, 1);
    note(space, knob, edge + step);
    note(space, knob, edge - step);
    note(space, knob, edge);
}

static void note_sizes(struct ug_space *space, struct ug_knob *knob)
{
    size_t tiles = 0;
    note(space, knob, ug_prime_above(knob->own));
    note_edge(space, knob, knob->own);
    for (int small = 1; small <= 3; small++)
        note(space, knob, small);
    note(space, knob, knob->range.to);
    for (int width = LARGEST_BLOCK; width >= WARP; width /= 2)
        note_edge(space, knob, width);
    UG_EACH (literal, space->literals)
        if (*literal == rint(*literal) && *literal >= SMALLEST_TILE && *literal < knob->range.to &&
            tiles++ < MOST_TILES) {
            note_edge(space, knob, *literal);
            note(space, knob, 2 * *literal + 1);
        }
    note(space, knob, ug_prime_above(knob->own / 2));
    note(space, knob, ug_prime_above(2 * knob->own));
    note_edge(space, knob, 2 * knob->own);
    note_edge(space, knob, knob->range.to);
    for (int small = 4; small <= 7; small++)
        note(space, knob, small);
}

void ug_list_notable(struct ug_space *space)
{
    UG_EACH (knob, space->knobs) {
        UG_EACH (value, knob->range.values)
            note(space, knob, *value);
        if (!ug_is_float(knob->type))
            note_sizes(space, knob);
        note(space, knob, knob->range.from);
        note(space, knob, knob->range.to);
        note(space, knob, 0);
        UG_EACH (literal, space->literals)
            for (int sign = -1; ug_is_float(knob->type) && sign <= 1; sign += 2)
                note_edge(space, knob, sign * *literal);
    }
}

struct proposal {
    struct ug_point point;
    double work; /* that is expected */
    size_t rank;
};

struct sizes {
    UG_LIST(struct proposal) planned;
    size_t next, turn;
    struct ug_dictionary tried;
};

/* Work grows at least as each size does, and for many kernels as its square. */
static double expected_work(const struct ug_hunt *hunt, const struct ug_point *point)
{
    double work = hunt->screen.work, least = INFINITY;
    for (size_t k = 0; k < hunt->space.knobs.count; k++) {
        const struct ug_knob *knob = &hunt->space.knobs.items[k];
        double ratio = knob->is_size ? fmax(point->params[k], 1) / fmax(knob->own, 1) : 1;
        work *= ratio > 1 && hunt->screen.work > SMALL_SHARE * hunt->budget ? ratio * ratio : ratio;
    }
    UG_EACH (foothold, hunt->footholds)
        least = fmin(least, foothold->work);
    return fmax(work, least / 2);
}

static bool is_new(struct ug_hunt *hunt, struct sizes *sizes, const struct ug_point *point)
{
    size_t size = hunt->space.knobs.count * sizeof *point->params;
    return expected_work(hunt, point) <= fmax(LARGEST_SHARE * hunt->budget, hunt->screen.work) &&
           !(*ug_dictionary_at(&hunt->arena, &sizes->tried, point->params, size))++;
}

static void plan(struct ug_hunt *hunt, struct sizes *sizes, struct ug_point point)
{
    if (is_new(hunt, sizes, &point))
        UG_PUSH(&hunt->arena, sizes->planned,
                (struct proposal){point,
                                  fmax(expected_work(hunt, &point), SMALL_SHARE * hunt->budget),
                                  sizes->planned.count});
}

/* Every size a prime of its own near this share of its value, rising or falling along the params.
 */
static void plan_unequal(struct ug_hunt *hunt, struct sizes *sizes, double share, bool rises)
{
    const struct ug_space *space = &hunt->space;
    struct ug_point point = ug_point_bare(&hunt->arena, space, &space->origin);
    struct ug_dictionary taken = {0};
    for (size_t n = 0; n < space->knobs.count; n++) {
        size_t k = rises ? n : space->knobs.count - 1 - n;
        const struct ug_knob *knob = &space->knobs.items[k];
        double prime = ug_prime_above(share * knob->own);
        while (knob->is_size && (*ug_dictionary_at(&hunt->arena, &taken, &prime, sizeof prime))++)
            prime = ug_prime_above(prime);
        point.params[k] = knob->is_size ? ug_knob_snap(knob, prime) : knob->own;
    }
    plan(hunt, sizes, point);
}

static int cheapest_first(const void *a, const void *b)
{
    const struct proposal *left = a, *right = b;
    if (left->work != right->work)
        return left->work < right->work ? -1 : 1;
    return left->rank < right->rank ? -1 : 1;
}

static void plan_all(struct ug_hunt *hunt, struct sizes *sizes)
{
    static const double shares[] = {1, 0.3, 2, 0.05};
    const struct ug_space *space = &hunt->space;
    is_new(hunt, sizes, &space->origin);
    for (size_t k = 0; k < 2 * UG_COUNT(shares); k++)
        plan_unequal(hunt, sizes, shares[k / 2], k % 2 == 0);
    for (size_t rank = 0, left = 1; left; rank++) {
        left = 0;
        for (size_t k = 0; k < space->knobs.count; k++) {
            if (rank >= space->knobs.items[k].notable.count)
                continue;
            struct ug_point point = ug_point_bare(&hunt->arena, space, &space->origin);
            point.params[k] = space->knobs.items[k].notable.items[rank];
            plan(hunt, sizes, point);
            left++;
        }
    }
    if (sizes->planned.count)
        qsort(sizes->planned.items, sizes->planned.count, sizeof(struct proposal), cheapest_first);
}

static double any_value(struct ug_dice *dice, const struct ug_knob *knob)
{
    const struct ug_range *range = &knob->range;
    if (range->values.count || ug_chance(dice, 0.5))
        return UG_PICK(dice, knob->notable);
    double share = ug_chance(dice, 0.5) ? ug_between(dice, 0, 1) : ug_any_scale(dice, 8);
    return ug_knob_snap(knob, range->from + share * (range->to - range->from));
}

/* Several params at once, with new draws. False once it keeps meeting old ones. */
static bool mix(struct ug_hunt *hunt, struct sizes *sizes, struct ug_point *point)
{
    const struct ug_space *space = &hunt->space;
    *point = ug_point_bare(&hunt->arena, space, &space->origin);
    for (int repeat = 0; repeat < MOST_REPEATS; repeat++) {
        struct ug_dice dice = ug_dice_for(space->origin.seed, "sizes", sizes->turn++);
        point->seed = ug_below(&dice, UINT32_MAX);
        for (size_t k = 0; k < space->knobs.count; k++)
            point->params[k] = any_value(&dice, &space->knobs.items[k]);
        if (is_new(hunt, sizes, point))
            return true;
    }
    return false;
}

static bool step(struct ug_hunt *hunt, void *state)
{
    struct sizes *sizes = state;
    struct ug_point points[UG_LARGEST_BATCH];
    size_t count = 0;
    if (!hunt->space.knobs.count)
        return false;
    if (!sizes->tried.count)
        plan_all(hunt, sizes);
    for (double most = 0; count < ug_batch_size(most + 1); count++) {
        if (sizes->next < sizes->planned.count)
            points[count] = sizes->planned.items[sizes->next++].point;
        else if (!mix(hunt, sizes, &points[count]))
            break;
        most = fmax(most, expected_work(hunt, &points[count]));
    }
    ug_try(hunt, points, count, NULL);
    return count;
}

const struct ug_strategy ug_sizes = {"trying other sizes", 3, sizeof(struct sizes), step};
