#include "harness/search/shrink.h"

#include <math.h>

#include "harness/search/slots.h"

enum { ROUNDS = 3, TRIES_TO_UNPIN = 48, TRIES_A_KNOB = 40, FEW_PINS = 6, NEIGHBOURS = 2 };

struct shrinker {
    const struct ug_shrinking *task;
    const struct ug_space *space;
    double last_work;
    struct ug_arena kept;    /* the point, and all that is tried from it */
    struct ug_arena retired; /* the same of the point before, which a caller may still be reading */
    struct ug_point point;
    struct ug_case loaded;
    struct ug_spot spot;
    size_t advances;
};

/* With each pin as the case took it, and none that it did not. */
static void adopt(struct shrinker *s, const struct ug_point *point)
{
    struct ug_arena arena = {0};
    struct ug_case loaded;
    struct ug_point exact = ug_point_bare(&arena, s->space, point);
    ug_load_point(s->space, point, &loaded);
    UG_EACH (each, loaded.drawn) {
        const struct ug_drawn *drawn = *each;
        const struct ug_pins *pins = ug_pins_for(&point->pins, drawn->name, drawn->number);
        double *values = pins ? ug_point_pins(&arena, &exact, drawn) : NULL;
        for (size_t i = 0; values && i < UG_MIN(pins->count, drawn->count); i++)
            values[i] = isnan(pins->values[i]) ? NAN : drawn->values[i];
    }
    ug_arena_adopt(&arena, &loaded.arena);
    ug_arena_free(&s->retired);
    s->retired = s->kept;
    s->kept = arena;
    s->point = exact;
    s->loaded = loaded;
}

static bool attempt(struct shrinker *s, const struct ug_point *point)
{
    struct ug_spot spot = {0};
    const struct ug_lab *lab = s->task->lab;
    if (lab->work > s->last_work || ug_deadline_passed(lab->means.deadline) ||
        !s->task->shows(s->task->context, point, &spot))
        return false;
    s->spot = spot;
    s->advances++;
    adopt(s, point);
    return true;
}

static struct ug_point copy(struct shrinker *s)
{
    return ug_point_copy(&s->kept, s->space, &s->point);
}

static void take_own_seed(struct shrinker *s)
{
    struct ug_point point = copy(s);
    point.seed = s->space->origin.seed;
    if (point.seed == s->point.seed || attempt(s, &point))
        return;
    UG_EACH (drawn, s->loaded.drawn)
        memcpy(ug_point_pins(&s->kept, &point, *drawn), (*drawn)->values,
               (*drawn)->count * sizeof(double));
    attempt(s, &point);
}

/* Pins the draws of `width` slots from `first` at the start of their buffers, and no others there.
 */
static bool move_to_start(struct shrinker *s, size_t slots, size_t first, size_t width)
{
    struct ug_point point = copy(s);
    bool moves = false;
    UG_EACH (each, s->loaded.drawn) {
        const struct ug_drawn *drawn = *each;
        size_t size = ug_slot_size(drawn, slots), start = first * size;
        double *values = size ? ug_point_pins(&s->kept, &point, drawn) : NULL;
        for (size_t i = 0; values && i < drawn->count; i++)
            values[i] =
                i < width * size && start + i < drawn->count ? drawn->values[start + i] : NAN;
        moves |= size && width < slots;
    }
    return moves && attempt(s, &point);
}

/* Most outputs are made of the inputs at or near their own index. */
static void isolate_spot(struct shrinker *s)
{
    struct ug_spot spot = s->spot;
    size_t first = spot.element - UG_MIN(spot.element, NEIGHBOURS);
    if (spot.count && !move_to_start(s, spot.count, spot.element, 1))
        move_to_start(s, spot.count, first, spot.element + NEIGHBOURS + 1 - first);
}

static void slide_pins(struct shrinker *s)
{
    size_t slots = 0, first = SIZE_MAX, last = 0;
    UG_EACH (pins, s->point.pins)
        for (size_t i = 0; i < pins->count; i++)
            if (!isnan(pins->values[i]) && (!slots || pins->count == slots)) {
                slots = pins->count;
                first = UG_MIN(first, i);
                last = UG_MAX(last, i);
            }
    if (slots && first > 0 && !move_to_start(s, slots, first, last + 1 - first) && first > 1)
        move_to_start(s, slots, first - 1, last + 3 - first);
}

static bool try_param(struct shrinker *s, size_t k, double value)
{
    struct ug_point point = s->point;
    point.params = ug_point_bare(&s->kept, s->space, &s->point).params;
    point.params[k] = value;
    return value != s->point.params[k] && attempt(s, &point);
}

/* A bug comes and goes with the size, so the notable ones are tried before any halving. */
static void shrink_size(struct shrinker *s, size_t k)
{
    const struct ug_knob *knob = &s->space->knobs.items[k];
    double ladder[TRIES_A_KNOB];
    size_t count = 0;
    UG_EACH (value, knob->notable)
        if (*value < s->point.params[k] && count < TRIES_A_KNOB)
            ladder[count++] = *value;
    ug_sort_reals(ladder, count);
    size_t rung = 0;
    while (rung < count && !try_param(s, k, ladder[rung]))
        rung++;
    for (double below = rung ? ladder[rung - 1] : INFINITY; below < s->point.params[k];) {
        double middle = ug_knob_snap(knob, floor((below + s->point.params[k]) / 2));
        if (middle <= below || middle >= s->point.params[k])
            break;
        below = try_param(s, k, middle) ? below : middle;
    }
}

static void shrink_params(struct shrinker *s)
{
    for (size_t k = 0; k < s->space->knobs.count; k++)
        if (s->space->knobs.items[k].is_size)
            shrink_size(s, k);
        else
            try_param(s, k, s->space->knobs.items[k].own);
}

/* `count` of the pins, in their order, from the `first`. */
static bool try_without(struct shrinker *s, size_t first, size_t count)
{
    struct ug_arena scratch = {0};
    struct ug_point point = ug_point_copy(&scratch, s->space, &s->point);
    size_t seen = 0;
    UG_EACH (pins, point.pins)
        for (size_t i = 0; i < pins->count; i++)
            if (!isnan(pins->values[i]) && seen++ - first < count)
                pins->values[i] = NAN;
    bool holds = attempt(s, &point);
    ug_arena_free(&scratch);
    return holds;
}

static void unpin(struct shrinker *s)
{
    size_t tries = 0;
    for (size_t chunk = ug_count_pins(&s->point); chunk; chunk = chunk > 1 ? (chunk + 1) / 2 : 0)
        for (size_t first = 0; first < ug_count_pins(&s->point) && tries++ < TRIES_TO_UNPIN;)
            first += try_without(s, first, chunk) ? 0 : chunk;
}

static bool try_value(struct shrinker *s, size_t draw, size_t i, double value)
{
    const struct ug_drawn *drawn = s->loaded.drawn.items[draw];
    if (value == drawn->values[i])
        return true;
    if (!(value >= drawn->low[i] && value <= drawn->high[i]))
        return false;
    struct ug_point point = copy(s);
    ug_point_pins(&s->kept, &point, drawn)[i] = value;
    return attempt(s, &point);
}

static void simplify_value(struct shrinker *s, size_t draw, size_t i)
{
    double value = s->loaded.drawn.items[draw]->values[i];
    bool is_simple = try_value(s, draw, i, 0);
    for (int digits = 1; !is_simple && digits <= 3; digits++) {
        double power = pow(10, digits - 1 - floor(log10(fabs(value))));
        is_simple = try_value(s, draw, i, rint(value * power) / power);
    }
}

static void simplify_values(struct shrinker *s)
{
    for (size_t draw = 0; ug_count_pins(&s->point) <= FEW_PINS && draw < s->loaded.drawn.count;
         draw++)
        for (size_t i = 0; i < s->loaded.drawn.items[draw]->count; i++) {
            const struct ug_drawn *drawn = s->loaded.drawn.items[draw];
            const struct ug_pins *pins = ug_pins_for(&s->point.pins, drawn->name, drawn->number);
            if (pins && !isnan(pins->values[i]))
                simplify_value(s, draw, i);
        }
}

struct ug_point ug_shrink(struct ug_arena *arena, const struct ug_shrinking *task,
                          const struct ug_point *start, struct ug_spot spot)
{
    struct shrinker s = {task, task->lab->space, task->lab->work + task->work, .spot = spot};
    adopt(&s, start);
    size_t pins = ug_count_pins(&s.point);
    if (pins)
        try_without(&s, 0, pins);
    take_own_seed(&s);
    if (ug_count_pins(&s.point))
        isolate_spot(&s);
    for (int round = 0; round < ROUNDS; round++) {
        size_t before = s.advances;
        shrink_params(&s);
        unpin(&s);
        slide_pins(&s);
        if (s.advances == before)
            break;
    }
    unpin(&s);
    simplify_values(&s);
    struct ug_point smallest = ug_point_copy(arena, s.space, &s.point);
    ug_arena_free(&s.kept);
    ug_arena_free(&s.retired);
    return smallest;
}
