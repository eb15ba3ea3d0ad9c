#include "harness/search/climb.h"

#include "harness/measure/gap.h"
#include "harness/search/palette.h"
#include "harness/search/shrink.h"
#include "harness/search/slots.h"

enum { ELITE = 32, FEW_DRAWS = 4, BATCHES_ON_GPU = 6 };

/* Of the elements of an input, the share that starts afresh. */
#define EXPLORING 0.25
/* A shrunken input keeps this share of the error. */
#define KEPT_HEIGHT 0.98
#define WORK_TO_SHRINK 5e5
#define WORK_TO_SHRINK_ON_GPU 1.5e6
#define WORK_OF_DRAW 0.2

static void add_peaks(struct ug_hunt *hunt, struct ug_climb *climb)
{
    const struct ug_case *own = &hunt->space.own;
    for (size_t k = 0; k < own->checks.count; k++) {
        bool is_open = climb->every_measure || ug_budget_is_empty(&own->checks.items[k].budget);
        if (!ug_is_float(own->jobs[UG_PORT].outputs.items[k].type))
            continue;
        UG_PUSH(&hunt->arena, climb->peaks,
                (struct ug_peak){k, is_open ? UG_IN_ULPS : UG_IN_BUDGETS});
        if (is_open)
            UG_PUSH(&hunt->arena, climb->peaks, (struct ug_peak){k, UG_ABSOLUTE});
    }
}

static const struct ug_trial *shipping_run(const struct ug_hunt *hunt, struct ug_specimen *specimen)
{
    struct ug_run_options options = {.limits.steps = hunt->screen.steps, .shipping = true};
    const struct ug_trial *trial = ug_specimen_run(specimen, "emulated", UG_PORT, options);
    options.shipping = false;
    return trial->error && trial->error->cause == UG_CAUSE_UNSUPPORTED
               ? ug_specimen_run(specimen, "plain", UG_PORT, options)
               : trial;
}

/* The port is its own reference here. NULL unless it also runs cleanly as it ships. */
static const struct ug_array *raised_outputs(const struct ug_hunt *hunt,
                                             struct ug_specimen *specimen)
{
    struct ug_run_options options = hunt->screen.raised;
    const struct ug_trial *shipped = specimen->is_ready ? shipping_run(hunt, specimen) : NULL;
    options.limits.steps = hunt->screen.steps;
    return ug_outputs_of(shipped) && !shipped->run.findings.count
               ? ug_outputs_of(ug_specimen_run(specimen, "raised", UG_PORT, options))
               : NULL;
}

static void make_runs(void *hunt, struct ug_specimen *specimen, size_t index)
{
    (void)index;
    raised_outputs(hunt, specimen);
}

static void gauge(struct ug_hunt *hunt, const struct ug_climb *climb, struct ug_specimen *specimens,
                  size_t count)
{
    struct ug_specimen *sound[BATCHES_ON_GPU * UG_LARGEST_BATCH];
    size_t found = 0;
    ug_examine(&hunt->lab, specimens, count, make_runs, hunt);
    for (size_t k = 0; climb->on_gpu && k < count; k++)
        if (raised_outputs(hunt, &specimens[k]))
            sound[found++] = &specimens[k];
    ug_run_on_gpu(&hunt->lab, sound, found);
}

/* One for each element, in the specimen's arena; NULL if it did not run. */
static double *heights_of(const struct ug_hunt *hunt, const struct ug_climb *climb,
                          struct ug_specimen *specimen, const struct ug_peak *peak,
                          struct ug_spot *top)
{
    const struct ug_array *want = raised_outputs(hunt, specimen), *got = specimen->from_gpu;
    if (want && !climb->on_gpu)
        got = ug_outputs_of(shipping_run(hunt, specimen));
    if (!want || !got || !got[peak->output].count)
        return NULL;
    got += peak->output;
    want += peak->output;
    const struct ug_check *check = &specimen->subject.checks.items[peak->output];
    struct ug_yardstick stick = ug_yardstick(want, check->selected, check->budget, got->type);
    double *heights = UG_NEW(&specimen->runs.arena, double, got->count);
    struct ug_gaps gaps;
    *top = (struct ug_spot){0, got->count};
    for (size_t first = 0; first < got->count; first += gaps.count) {
        ug_find_gaps(&stick, got, first, &gaps);
        const double *measured = peak->measure == UG_IN_BUDGETS ? gaps.used
                                 : peak->measure == UG_IN_ULPS  ? gaps.ulp
                                                                : gaps.abs;
        for (size_t k = 0, i = first; k < gaps.count; k++, i++) {
            heights[i] = gaps.compared[k] && isfinite(ug_array_at(want, i)) ? measured[k] : 0;
            top->element = heights[i] > heights[top->element] ? i : top->element;
        }
    }
    return heights;
}

static size_t slot_width(const struct ug_case *loaded, size_t slots)
{
    size_t width = 0;
    UG_EACH (drawn, loaded->drawn)
        width += ug_slot_size(*drawn, slots);
    return width;
}

/* The row that an element of this height takes, or NULL. */
static double *place_in_elite(struct ug_arena *arena, struct ug_peak *peak, double height,
                              size_t width)
{
    double *lowest = NULL;
    UG_EACH (row, peak->elite) {
        if (**row == height)
            return NULL;
        lowest = !lowest || **row < *lowest ? *row : lowest;
    }
    if (peak->elite.count < ELITE)
        return *UG_PUSH(arena, peak->elite, UG_NEW(arena, double, 1 + width));
    return lowest && *lowest < height ? lowest : NULL;
}

static void take_in(struct ug_hunt *hunt, const struct ug_climb *climb, struct ug_peak *peak,
                    struct ug_specimen *specimen)
{
    struct ug_spot top;
    const double *heights = heights_of(hunt, climb, specimen, peak, &top);
    if (!heights)
        return;
    if (heights[top.element] > peak->height) {
        peak->height = heights[top.element];
        peak->point = ug_point_copy(&hunt->arena, &hunt->space, &specimen->point);
        peak->spot = top;
    }
    size_t width = slot_width(&specimen->loaded, top.count);
    for (size_t j = 0; width && j < top.count; j++) {
        double *row = heights[j] > 0 ? place_in_elite(&hunt->arena, peak, heights[j], width) : NULL;
        if (!row)
            continue;
        *row++ = heights[j];
        UG_EACH (drawn, specimen->loaded.drawn) {
            size_t size = ug_slot_size(*drawn, top.count);
            row = mempcpy(row, (*drawn)->values + j * size, size * sizeof *row);
        }
    }
}

/* By any amount from its last bit to its whole range. */
static double nudged(struct ug_dice *dice, const struct ug_drawn *drawn, size_t i, double value)
{
    int bits = ug_is_float(drawn->type) ? ug_types[drawn->type].precision : 8;
    double reach = value != 0 && ug_chance(dice, 0.5) ? value : drawn->high[i] - drawn->low[i];
    double moved = value + reach * ug_any_scale(dice, bits) * (ug_chance(dice, 0.5) ? 1 : -1);
    moved = moved < drawn->low[i] || moved > drawn->high[i] ? 2 * value - moved : moved;
    return ug_drawn_step(drawn, moved, 0);
}

struct brood {
    struct ug_dice dice;
    const struct ug_space *space;
    const struct ug_case *loaded;
    double **pins; /* by draw */
};

/* A child of one of the elite; or, with no parent, a fresh start. */
static void fill_slot(struct brood *brood, size_t j, size_t slots, const double *parent)
{
    struct ug_dice *dice = &brood->dice;
    size_t width = slot_width(brood->loaded, slots), chosen = ug_below(dice, width), at = 0;
    double rate = ug_any_scale(dice, 1 + ilogb((double)width)) / 2;
    enum ug_hue hue =
        ug_chance(dice, 0.9) ? UG_ANY_SCALE + ug_below(dice, 2) : ug_below(dice, UG_HUE_COUNT);
    for (size_t d = 0; d < brood->loaded->drawn.count; d++) {
        const struct ug_drawn *drawn = brood->loaded->drawn.items[d];
        size_t size = ug_slot_size(drawn, slots);
        for (size_t i = j * size; i < (j + 1) * size; i++, at++)
            brood->pins[d][i] = !parent ? ug_special_value(dice, brood->space, drawn, i, hue)
                                : at == chosen || ug_chance(dice, rate)
                                    ? nudged(dice, drawn, i, parent[at])
                                    : parent[at];
    }
}

static void breed(struct brood *brood, const struct ug_peak *peak, size_t slots)
{
    for (size_t j = 0; j < slots; j++) {
        bool explores = !peak->elite.count || ug_chance(&brood->dice, EXPLORING);
        fill_slot(brood, j, slots, explores ? NULL : UG_PICK(&brood->dice, peak->elite) + 1);
    }
}

/* For outputs that mix their inputs: a step from the best so far, in any of its draws. */
static void wander(struct brood *brood)
{
    for (size_t d = 0; d < brood->loaded->drawn.count; d++) {
        const struct ug_drawn *drawn = brood->loaded->drawn.items[d];
        double rate = ug_any_scale(&brood->dice, 1 + ilogb((double)drawn->count + 1));
        for (size_t i = 0; i < drawn->count; i++)
            if (ug_chance(&brood->dice, rate))
                brood->pins[d][i] = nudged(&brood->dice, drawn, i, drawn->values[i]);
    }
}

static struct ug_point propose(struct ug_arena *arena, struct ug_hunt *hunt, struct ug_climb *climb)
{
    size_t turn = climb->turn++, round = turn / climb->peaks.count;
    const struct ug_peak *peak = &climb->peaks.items[turn % climb->peaks.count];
    struct ug_point point =
        ug_point_copy(arena, &hunt->space, peak->height > 0 ? &peak->point : &climb->base);
    struct ug_case loaded;
    if (ug_load_point(&hunt->space, &point, &loaded) && turn) {
        struct brood brood = {ug_dice_for(hunt->space.origin.seed, "climb", turn), &hunt->space,
                              &loaded, UG_NEW(arena, double *, loaded.drawn.count)};
        for (size_t d = 0; d < loaded.drawn.count; d++) {
            brood.pins[d] = ug_point_pins(arena, &point, loaded.drawn.items[d]);
            hunt->lab.work += WORK_OF_DRAW * (double)loaded.drawn.items[d]->count;
        }
        size_t slots = loaded.jobs[UG_PORT].outputs.items[peak->output].count;
        size_t width = slot_width(&loaded, slots);
        if (width && round % (width > FEW_DRAWS ? 2 : 8) != 1)
            breed(&brood, peak, slots);
        else
            wander(&brood);
    }
    ug_arena_free(&loaded.arena);
    return point;
}

static bool approximates(struct ug_hunt *hunt, const struct ug_point *point)
{
    struct ug_specimen specimen = {*point};
    ug_examine(&hunt->lab, &specimen, 1, make_runs, hunt);
    bool does = specimen.is_ready && shipping_run(hunt, &specimen)->run.facts.approximations;
    ug_specimen_free(&specimen);
    return does;
}

static bool step(struct ug_hunt *hunt, void *state)
{
    struct ug_climb *climb = state;
    if (!climb->turn) {
        add_peaks(hunt, climb);
        climb->base = hunt->home.point;
        climb->on_gpu = hunt->lab.gpu && approximates(hunt, &climb->base);
    }
    bool can_rise = false;
    UG_EACH (peak, climb->peaks)
        can_rise |= isfinite(peak->height);
    if (!can_rise || (climb->turn && !hunt->space.own.drawn.count))
        return false;
    struct ug_arena scratch = {0};
    size_t count = ug_batch_size(hunt->home.work) * (climb->on_gpu ? BATCHES_ON_GPU : 1);
    count = hunt->space.own.drawn.count ? count : 1;
    struct ug_specimen *specimens = UG_NEW(&scratch, struct ug_specimen, count);
    for (size_t k = 0; k < count; k++)
        specimens[k].point = propose(&scratch, hunt, climb);
    gauge(hunt, climb, specimens, count);
    for (size_t k = 0; k < count; k++) {
        UG_EACH (peak, climb->peaks)
            take_in(hunt, climb, peak, &specimens[k]);
        hunt->inputs += specimens[k].is_ready;
        ug_specimen_free(&specimens[k]);
    }
    ug_arena_free(&scratch);
    return true;
}

const struct ug_strategy ug_climbing = {"climbing to the worst error", 3, sizeof(struct ug_climb),
                                        step};

struct descent {
    struct ug_hunt *hunt;
    const struct ug_climb *climb;
    const struct ug_peak *peak;
};

static bool is_as_high(void *context, const struct ug_point *point, struct ug_spot *spot)
{
    const struct descent *descent = context;
    struct ug_specimen specimen = {*point};
    gauge(descent->hunt, descent->climb, &specimen, 1);
    const double *heights =
        heights_of(descent->hunt, descent->climb, &specimen, descent->peak, spot);
    bool is_high = heights && heights[spot->element] >= KEPT_HEIGHT * descent->peak->height;
    ug_specimen_free(&specimen);
    return is_high;
}

struct ug_point ug_shrink_peak(struct ug_hunt *hunt, const struct ug_climb *climb,
                               const struct ug_peak *peak)
{
    struct ug_shrinking task = {&hunt->lab, is_as_high, &(struct descent){hunt, climb, peak},
                                climb->on_gpu ? WORK_TO_SHRINK_ON_GPU : WORK_TO_SHRINK};
    return ug_shrink(&hunt->arena, &task, &peak->point, peak->spot);
}
