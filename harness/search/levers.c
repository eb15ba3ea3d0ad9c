#include "harness/search/levers.h"

#include <math.h>

/* Enough to come within a float's last bit, where the expression is monotonic. */
enum { HALVINGS = 30 };

#define WORK_OF_LOADING 100.0
#define WORK_OF_ELEMENT 0.05

static bool load(struct ug_lab *lab, const struct ug_point *point, struct ug_case *loaded)
{
    bool is_loaded = ug_load_point(lab->space, point, loaded);
    lab->work += WORK_OF_LOADING;
    UG_EACH (drawn, loaded->drawn)
        lab->work += WORK_OF_ELEMENT * (double)(*drawn)->count;
    return is_loaded;
}

static double *inputs_with(struct ug_arena *arena, const struct ug_levers *levers,
                           const struct ug_drawn *drawn, const double *draws)
{
    struct ug_arena scratch = {0};
    struct ug_point point = ug_point_copy(&scratch, levers->lab->space, &levers->specimen->point);
    struct ug_case loaded;
    memcpy(ug_point_pins(&scratch, &point, drawn), draws, drawn->count * sizeof *draws);
    bool is_loaded = load(levers->lab, &point, &loaded);
    double *inputs = UG_NEW(arena, double, drawn->count);
    for (size_t i = 0; i < drawn->count; i++)
        inputs[i] = is_loaded && !isnan(draws[i]) ? ug_input_at(&loaded, drawn, i) : NAN;
    ug_arena_free(&loaded.arena);
    ug_arena_free(&scratch);
    return inputs;
}

static void release(const struct ug_lever *lever)
{
    for (size_t i = 0; i < lever->drawn->count; i++) {
        lever->target[i] = NAN;
        lever->is_held[i] = false;
    }
}

struct ug_levers ug_levers_open(struct ug_arena *arena, struct ug_lab *lab,
                                const struct ug_specimen *specimen)
{
    struct ug_levers levers = {lab, specimen};
    UG_EACH (each, specimen->loaded.drawn) {
        const struct ug_drawn *drawn = *each;
        struct ug_lever lever = {drawn, inputs_with(arena, &levers, drawn, drawn->low),
                                 inputs_with(arena, &levers, drawn, drawn->high),
                                 UG_NEW(arena, double, drawn->count),
                                 UG_NEW(arena, bool, drawn->count)};
        release(UG_PUSH(arena, levers, lever));
    }
    return levers;
}

struct ug_lever *ug_lever_for(const struct ug_levers *levers, size_t buffer, size_t i, double value)
{
    struct ug_lever *best = NULL;
    double widest = 0;
    UG_EACH (lever, *levers) {
        const struct ug_drawn *drawn = lever->drawn;
        if (drawn->buffer != buffer || i >= drawn->count ||
            ug_input_at(&levers->specimen->loaded, drawn, i) != value)
            continue;
        double reach = fabs(lever->at_high[i] - lever->at_low[i]);
        if (reach > widest && isfinite(reach)) {
            best = lever;
            widest = reach;
        }
    }
    return best;
}

/* The draws between which a target lies. */
struct bracket {
    const struct ug_lever *lever;
    size_t i;
    double low, high;
    double *pin;
};

struct brackets {
    struct bracket *items;
    size_t count, capacity;
};

static void narrow(struct ug_lab *lab, const struct ug_point *point, struct brackets *open)
{
    struct ug_case loaded;
    size_t kept = 0;
    bool is_loaded = load(lab, point, &loaded);
    for (size_t k = 0; is_loaded && k < open->count; k++) {
        struct bracket bracket = open->items[k];
        const struct ug_lever *lever = bracket.lever;
        size_t i = bracket.i;
        double miss = ug_input_at(&loaded, lever->drawn, i) - lever->target[i];
        if (miss == 0)
            continue;
        *((miss > 0) == (lever->at_high[i] > lever->at_low[i]) ? &bracket.high : &bracket.low) =
            *bracket.pin;
        *bracket.pin = bracket.low / 2 + bracket.high / 2;
        open->items[kept++] = bracket;
    }
    open->count = kept;
    ug_arena_free(&loaded.arena);
}

struct ug_point ug_pull_levers(struct ug_arena *arena, const struct ug_levers *levers)
{
    struct ug_point point = ug_point_copy(arena, levers->lab->space, &levers->specimen->point);
    struct brackets open = {0};
    UG_EACH (lever, *levers) {
        const struct ug_drawn *drawn = lever->drawn;
        double *pins = ug_point_pins(arena, &point, drawn);
        for (size_t i = 0; i < drawn->count; i++) {
            double low = drawn->low[i], high = drawn->high[i], target = lever->target[i];
            if (isnan(target))
                continue;
            pins[i] = target;
            if (lever->at_low[i] == low && lever->at_high[i] == high)
                continue;
            double share = (target - lever->at_low[i]) / (lever->at_high[i] - lever->at_low[i]);
            pins[i] = low + share * (high - low);
            UG_PUSH(arena, open, (struct bracket){lever, i, low, high, &pins[i]});
        }
    }
    for (int k = 0; k < HALVINGS && open.count; k++)
        narrow(levers->lab, &point, &open);
    UG_EACH (lever, *levers)
        release(lever);
    return point;
}
