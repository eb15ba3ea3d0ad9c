#include "harness/verdict/envelope.h"

#include "harness/measure/thresholds.h"
#include "harness/verdict/findings.h"
#include "harness/verdict/requests.h"

/* The first seed of the noise of each growth is this times its number. */
enum { SEED_STRIDE = 12 };

static const struct ug_array *centre(const struct ug_envelope *envelope, size_t k)
{
    return &envelope->sides->exact[envelope->checked->request.side]->run.outputs[k];
}

static void keep_worst(struct ug_errors *worst, struct ug_errors errors)
{
    struct ug_errors before = *worst;
    if (!before.present || errors.max_ulp > before.max_ulp)
        *worst = errors;
    worst->max_rel = fmax(before.max_rel, errors.max_rel);
    worst->max_abs = fmax(before.max_abs, errors.max_abs);
    worst->max_norm = fmax(before.max_norm, errors.max_norm);
    worst->over_budget = UG_MAX(before.over_budget, errors.over_budget);
}

static void add(const struct ug_grounds *given, struct ug_ruling *ruling,
                struct ug_envelope *envelope, const struct ug_array *outputs)
{
    for (size_t k = 0; outputs && k < envelope->sides->count; k++) {
        const struct ug_target *target = &envelope->sides->targets[k];
        const struct ug_array *exact = centre(envelope, k);
        struct ug_reach *reach = &envelope->outputs[k];
        for (size_t i = 0; i < target->count && exact != &outputs[k]; i++) {
            double distance =
                ug_is_unwritten(&outputs[k], i) ? INFINITY : ug_distance(&outputs[k], exact, i);
            if (distance == 0 || !ug_is_compared(target, i))
                continue;
            if (!reach->radius)
                reach->radius = UG_NEW(ruling->arena, double, target->count);
            reach->radius[i] = fmax(reach->radius[i], distance);
            reach->widest = fmax(reach->widest, distance);
        }
        if (given->options->full_envelope && envelope->checked->request.side == UG_PORT)
            keep_worst(&reach->errors, ug_errors_as_stored(ruling->texts, target, &outputs[k]));
    }
}

const struct ug_envelope *ug_envelope(const struct ug_grounds *given, struct ug_ruling *ruling,
                                      enum ug_side side, const struct ug_array *more)
{
    const struct ug_comparison *sides = given->known.sides;
    struct ug_envelope envelope = {sides, given->known.checked[side], UG_ORDERS,
                                   UG_NEW(ruling->arena, struct ug_reach, sides->count)};
    /* Beside a gap, the original's envelope only guards against a gross fault of its twin. */
    for (size_t k = 0; k < sides->count; k++)
        envelope.outputs[k].pooled = side == UG_ORIGINAL && sides->gap.count;
    add(given, ruling, &envelope, envelope.checked->run.outputs);
    add(given, ruling, &envelope, more);
    return UG_KEEP(ruling, envelope);
}

double ug_envelope_radius(const struct ug_envelope *envelope, size_t k, size_t i)
{
    const struct ug_reach *reach = &envelope->outputs[k];
    enum ug_type type = envelope->checked->run.outputs[k].type;
    double radius = reach->pooled ? reach->widest : reach->radius ? reach->radius[i] : 0;
    if (ug_is_float(type) && envelope->checked->run.facts.floats)
        radius = fmax(radius, ug_ulp(type, ug_array_at(centre(envelope, k), i)));
    return UG_ENVELOPE_MARGIN * radius;
}

bool ug_is_outside(const struct ug_envelope *envelope, size_t k, const struct ug_array *got,
                   size_t i)
{
    if (!ug_is_compared(&envelope->sides->targets[k], i) || ug_is_unwritten(centre(envelope, k), i))
        return false;
    double distance = ug_distance(got, centre(envelope, k), i);
    return distance > 0 && distance > ug_envelope_radius(envelope, k, i);
}

static struct ug_requests plan(const struct ug_grounds *given, struct ug_arena *arena,
                               const struct ug_envelope *envelope)
{
    static const char *const names[] = {"order", "directed", "directed order", "noisy",
                                        "more noisy"};
    enum ug_growth growth = envelope->next;
    enum ug_side side = envelope->checked->request.side;
    bool floats = envelope->checked->run.facts.floats;
    bool orders = side == UG_PORT && (envelope->checked->run.facts.atomics ||
                                      ug_first_with(&given->findings, UG_CAUSE_RACE));
    struct ug_requests runs = {0};
#define ADD_RUN(...)                                                                               \
    UG_PUSH(                                                                                       \
        arena, runs,                                                                               \
        ug_run_of(given, names[growth], side, runs.count, (struct ug_run_options){__VA_ARGS__}))
    for (enum ug_order order = UG_ORDER_REVERSED; orders && order <= UG_ORDER_SHUFFLED; order++)
        if (growth == UG_ORDERS)
            ADD_RUN(.order = order);
        else if (growth == UG_DIRECTED_ORDERS)
            for (enum ug_rounding to = UG_DOWN; to <= UG_UP; to++)
                ADD_RUN(.order = order, .direction = to, .seed = to);
    for (enum ug_rounding to = UG_TOWARD_ZERO; growth == UG_DIRECTED && floats && to <= UG_UP; to++)
        ADD_RUN(.direction = to);
    int noisy = growth == UG_NOISE        ? UG_NOISY_RUNS
                : growth == UG_MORE_NOISE ? UG_MORE_NOISY_RUNS
                                          : 0;
    for (int n = 0; floats && n < noisy; n++)
        ADD_RUN(.system = UG_SYSTEM_NOISE, .precision = UG_FIRST_PRECISION,
                .seed = growth * SEED_STRIDE + n,
                .order = orders && n % 2 ? UG_ORDER_SHUFFLED : UG_ORDER_FORWARD);
    return runs;
}

/* A program's own test has no known tolerance. There the order must decide the test, or be half of
 * the error that fails it. */
static bool moves_past_budget(const struct ug_target *target, const struct ug_array *forward,
                              const struct ug_array *other, size_t i)
{
    double moved = ug_distance(forward, other, i);
    if (!target->stick.budget.is_own_test)
        return moved > ug_allowed_error(&target->stick, i);
    bool fails = !ug_within_budget(&target->stick, forward, i);
    return fails == ug_within_budget(&target->stick, other, i) ||
           (fails && 2 * moved >= ug_distance(forward, target->stick.want, i));
}

/* Which thread wins an atomic can change any element, not only those that it changed here. */
static void note_order(struct ug_envelope *envelope, const struct ug_array *outputs)
{
    const struct ug_run *forward = &envelope->checked->run;
    for (size_t k = 0; k < envelope->sides->count; k++) {
        const struct ug_target *target = &envelope->sides->targets[k];
        struct ug_reach *reach = &envelope->outputs[k];
        size_t over = 0;
        for (size_t i = 0; i < target->count; i++) {
            double moved =
                ug_is_compared(target, i) ? ug_distance(&outputs[k], &forward->outputs[k], i) : 0;
            reach->moved_by_order |= moved > 0;
            over += moved > 0 && moves_past_budget(target, &forward->outputs[k], &outputs[k], i);
        }
        envelope->order_breaks_budget |= ug_too_many_over(&target->stick, over);
        reach->pooled |=
            reach->moved_by_order && (!forward->facts.float_atomics || !ug_is_float(target->type));
    }
}

static const struct ug_envelope *grown(const struct ug_grounds *given, struct ug_ruling *ruling,
                                       const struct ug_envelope *before)
{
    struct ug_requests runs = plan(given, ruling->arena, before);
    UG_EACH (request, runs)
        ug_spend(ruling, ug_ask(given, ruling, *request));
    if (ug_must_wait(ruling))
        return before;
    struct ug_envelope envelope = *before;
    envelope.next++;
    envelope.outputs = UG_NEW(ruling->arena, struct ug_reach, before->sides->count);
    for (size_t k = 0; k < before->sides->count; k++) {
        struct ug_reach *reach = &envelope.outputs[k];
        *reach = before->outputs[k];
        if (reach->radius && runs.count)
            reach->radius = ug_copy(ruling->arena, reach->radius,
                                    before->sides->targets[k].count * sizeof *reach->radius);
        reach->pooled |= before->next == UG_MORE_NOISE && reach->moved_by_order;
    }
    UG_EACH (request, runs) {
        const struct ug_array *outputs = ug_outputs_of(ug_trial_for(&given->evidence, request));
        add(given, ruling, &envelope, outputs);
        if (outputs && before->next == UG_ORDERS) {
            note_order(&envelope, outputs);
            ug_widen_spread(ruling, outputs);
        }
    }
    return UG_KEEP(ruling, envelope);
}

bool ug_envelope_has(const struct ug_grounds *given, struct ug_ruling *ruling,
                     const struct ug_envelope **envelope, enum ug_growth last)
{
    if ((*envelope)->next > last)
        return true;
    ruling->progress = *envelope = grown(given, ruling, *envelope);
    return false;
}

static struct ug_gap outside_so_far(const struct ug_envelope *envelope,
                                    const struct ug_array *outputs)
{
    struct ug_gap outside = {0};
    if (ug_same_outputs(envelope->sides, outputs, envelope->checked->run.outputs))
        return outside;
    for (size_t k = 0; k < envelope->sides->count; k++) {
        const struct ug_target *target = &envelope->sides->targets[k];
        for (size_t i = 0; i < target->count; i++) {
            if (!ug_is_outside(envelope, k, &outputs[k], i))
                continue;
            double size = ug_distance(&outputs[k], centre(envelope, k), i) / ug_scale_of(target);
            if (!outside.count++ || size > outside.worst)
                outside = (struct ug_gap){outside.count, k, i, size};
        }
    }
    return outside;
}

bool ug_find_outside(const struct ug_grounds *given, struct ug_ruling *ruling,
                     const struct ug_envelope **envelope, const struct ug_array *outputs,
                     struct ug_gap *outside)
{
    *outside = outside_so_far(*envelope, outputs);
    return !outside->count || ug_envelope_has(given, ruling, envelope, UG_MORE_NOISE);
}

void ug_widen_spread(struct ug_ruling *ruling, const struct ug_array *outputs)
{
    const struct ug_comparison *sides = ruling->known.sides;
    const struct ug_spread *before = ruling->known.spreads;
    struct ug_spread *spreads = UG_NEW(ruling->arena, struct ug_spread, sides->count);
    for (size_t k = 0; k < sides->count; k++) {
        struct ug_arena scratch = {0};
        if (!sides->targets[k].stick.want)
            continue;
        double worst = ug_measure(&scratch, &sides->targets[k].stick, &outputs[k], NULL).max_ulp;
        ug_arena_free(&scratch);
        spreads[k] = (struct ug_spread){before ? fmin(before[k].least_ulp, worst) : worst,
                                        before ? fmax(before[k].most_ulp, worst) : worst};
    }
    ruling->known.spreads = spreads;
}
