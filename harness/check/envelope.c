#include "harness/check/envelope.h"

#include "harness/check/arrays.h"
#include "harness/check/trial.h"

/* The largest that was needed on a million elements of each of seven kernels is 3.3. */
enum { MARGIN = 8, MOST_RUNS = 12 };

enum stage { ORDERS, DIRECTED, DIRECTED_ORDERS, NOISE, MORE_NOISE, EXHAUSTED };

struct reach {
    double *radius; /* the furthest that any run lay from the centre */
    double widest;
    bool pooled; /* the widest radius holds for every element */
    bool moved_by_order;
    struct ug_errors errors;
};

struct ug_envelope {
    struct ug_inquiry *inquiry;
    enum ug_side side;
    enum stage next;
    struct reach *outputs;
    bool order_breaks_budget;
};

static const struct ug_array *centre(const struct ug_envelope *envelope, size_t k)
{
    return &envelope->inquiry->exact[envelope->side]->run.outputs[k];
}

static const struct ug_run *as_written(const struct ug_envelope *envelope)
{
    return &envelope->inquiry->checked[envelope->side]->run;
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

void ug_envelope_add(struct ug_envelope *envelope, const struct ug_array *outputs)
{
    struct ug_inquiry *inquiry = envelope->inquiry;
    for (size_t k = 0; outputs && k < inquiry->subject_count; k++) {
        const struct ug_subject *subject = &inquiry->subjects[k];
        struct reach *reach = &envelope->outputs[k];
        for (size_t i = 0; i < subject->count && centre(envelope, k) != &outputs[k]; i++) {
            double distance = ug_is_unwritten(&outputs[k], i)
                                  ? INFINITY
                                  : ug_distance(&outputs[k], centre(envelope, k), i);
            if (distance == 0 || !ug_is_compared(subject, i))
                continue;
            if (!reach->radius)
                reach->radius = UG_NEW(&inquiry->arena, double, subject->count);
            reach->radius[i] = fmax(reach->radius[i], distance);
            reach->widest = fmax(reach->widest, distance);
        }
        if (inquiry->options->full_envelope && envelope->side == UG_PORT) {
            struct ug_array narrow = ug_array_as(&inquiry->arena, &outputs[k], subject->type);
            keep_worst(&reach->errors,
                       ug_measure(&inquiry->result->arena, &subject->stick, &narrow, NULL));
        }
    }
}

struct ug_envelope *ug_envelope(struct ug_inquiry *inquiry, enum ug_side side)
{
    struct ug_envelope *envelope = UG_NEW(&inquiry->arena, struct ug_envelope, 1);
    *envelope = (struct ug_envelope){inquiry, side, ORDERS,
                                     UG_NEW(&inquiry->arena, struct reach, inquiry->subject_count)};
    /* The original's envelope only guards against a gross fault of the lifting. */
    for (size_t k = 0; k < inquiry->subject_count; k++)
        envelope->outputs[k].pooled = side == UG_ORIGINAL;
    ug_envelope_add(envelope, as_written(envelope)->outputs);
    return envelope;
}

double ug_envelope_radius(const struct ug_envelope *envelope, size_t k, size_t i)
{
    const struct reach *reach = &envelope->outputs[k];
    enum ug_type type = as_written(envelope)->outputs[k].type;
    double radius = reach->pooled ? reach->widest : reach->radius ? reach->radius[i] : 0;
    if (ug_is_float(type) && as_written(envelope)->facts.floats)
        radius = fmax(radius, ug_ulp(type, ug_array_at(centre(envelope, k), i)));
    return MARGIN * radius;
}

bool ug_is_outside(const struct ug_envelope *envelope, size_t k, const struct ug_array *got,
                   size_t i)
{
    if (!ug_is_compared(&envelope->inquiry->subjects[k], i) ||
        ug_is_unwritten(centre(envelope, k), i))
        return false;
    double distance = ug_distance(got, centre(envelope, k), i);
    return distance > 0 && distance > ug_envelope_radius(envelope, k, i);
}

static bool has_orders(const struct ug_envelope *envelope)
{
    return envelope->side == UG_PORT && (as_written(envelope)->facts.atomics ||
                                         ug_has_finding(envelope->inquiry, UG_CAUSE_RACE));
}

static size_t plan(const struct ug_envelope *envelope, enum stage stage,
                   struct ug_run_options runs[MOST_RUNS])
{
    bool floats = as_written(envelope)->facts.floats, orders = has_orders(envelope);
    size_t count = 0;
    for (enum ug_order order = UG_ORDER_REVERSED; orders && order <= UG_ORDER_SHUFFLED; order++)
        if (stage == ORDERS)
            runs[count++] = (struct ug_run_options){.order = order};
        else if (stage == DIRECTED_ORDERS)
            for (enum ug_rounding to = UG_DOWN; to <= UG_UP; to++)
                runs[count++] =
                    (struct ug_run_options){.order = order, .direction = to, .seed = to};
    for (enum ug_rounding to = UG_TOWARD_ZERO; stage == DIRECTED && floats && to <= UG_UP; to++)
        runs[count++] = (struct ug_run_options){.direction = to};
    for (size_t noisy = stage == NOISE        ? 4
                        : stage == MORE_NOISE ? MOST_RUNS
                                              : 0;
         floats && count < noisy; count++)
        runs[count] = (struct ug_run_options){.system = UG_SYSTEM_MPFR,
                                              .precision = UG_FIRST_PRECISION,
                                              .model = UG_MODEL_NOISY,
                                              .seed = stage * MOST_RUNS + count,
                                              .order = orders && count % 2 ? UG_ORDER_SHUFFLED
                                                                           : UG_ORDER_FORWARD};
    return count;
}

/* Which thread wins an atomic can change any element, not only those that it changed here. */
static void note_order(struct ug_envelope *envelope, const struct ug_array *outputs)
{
    struct ug_inquiry *inquiry = envelope->inquiry;
    const struct ug_run *forward = as_written(envelope);
    for (size_t k = 0; k < inquiry->subject_count; k++) {
        const struct ug_subject *subject = &inquiry->subjects[k];
        struct reach *reach = &envelope->outputs[k];
        size_t over = 0;
        for (size_t i = 0; i < subject->count; i++) {
            double moved =
                ug_is_compared(subject, i) ? ug_distance(&outputs[k], &forward->outputs[k], i) : 0;
            reach->moved_by_order |= moved > 0;
            over += moved > 0 && moved > ug_allowed_error(&subject->stick, i);
        }
        envelope->order_breaks_budget |= ug_too_many_over(&subject->stick, over);
        reach->pooled |=
            reach->moved_by_order && (!forward->facts.float_atomics || !ug_is_float(subject->type));
    }
    ug_widen_spread(inquiry, outputs);
}

static bool grow(struct ug_envelope *envelope)
{
    struct ug_inquiry *inquiry = envelope->inquiry;
    enum stage stage = envelope->next++;
    struct ug_run_options runs[MOST_RUNS];
    struct ug_trial *trials[MOST_RUNS];
    size_t count = plan(envelope, stage, runs);
    for (size_t n = 0; n < count; n++)
        trials[n] = ug_trial(inquiry, envelope->side, runs[n]);
    if (!ug_run_trials(inquiry, trials, count))
        return false;
    for (size_t n = 0; n < count; n++) {
        ug_envelope_add(envelope, ug_outputs_of(trials[n]));
        if (stage == ORDERS && ug_outputs_of(trials[n]))
            note_order(envelope, trials[n]->run.outputs);
        ug_discard(trials[n]);
    }
    for (size_t k = 0; stage == MORE_NOISE && k < inquiry->subject_count; k++)
        envelope->outputs[k].pooled |= envelope->outputs[k].moved_by_order;
    return true;
}

static struct ug_gap outside_so_far(const struct ug_envelope *envelope,
                                    const struct ug_array *outputs)
{
    struct ug_gap outside = {0};
    for (size_t k = 0; k < envelope->inquiry->subject_count; k++) {
        const struct ug_subject *subject = &envelope->inquiry->subjects[k];
        for (size_t i = 0; i < subject->count; i++) {
            if (!ug_is_outside(envelope, k, &outputs[k], i))
                continue;
            double size = ug_distance(&outputs[k], centre(envelope, k), i) / ug_scale_of(subject);
            if (!outside.count++ || size > outside.worst)
                outside = (struct ug_gap){outside.count, k, i, size};
        }
    }
    return outside;
}

bool ug_find_outside(struct ug_envelope *envelope, const struct ug_array *outputs,
                     struct ug_gap *outside)
{
    *outside = (struct ug_gap){0};
    if (ug_same_outputs(envelope->inquiry, outputs, as_written(envelope)->outputs))
        return true;
    while ((*outside = outside_so_far(envelope, outputs)).count && envelope->next < EXHAUSTED)
        if (!grow(envelope))
            return false;
    return true;
}

static bool grow_through(struct ug_envelope *envelope, enum stage last)
{
    while (envelope->next <= last)
        if (!grow(envelope))
            return false;
    return true;
}

bool ug_envelope_complete(struct ug_envelope *envelope)
{
    return grow_through(envelope, NOISE);
}

bool ug_envelope_try_orders(struct ug_envelope *envelope)
{
    return grow_through(envelope, ORDERS);
}

bool ug_order_breaks_budget(const struct ug_envelope *envelope)
{
    return envelope->order_breaks_budget;
}

struct ug_errors ug_envelope_errors(const struct ug_envelope *envelope, size_t k)
{
    return envelope->outputs[k].errors;
}

void ug_widen_spread(struct ug_inquiry *inquiry, const struct ug_array *outputs)
{
    for (size_t k = 0; k < inquiry->subject_count; k++) {
        struct ug_subject *subject = &inquiry->subjects[k];
        struct ug_arena scratch = {0};
        double worst = ug_measure(&scratch, &subject->stick, &outputs[k], NULL).max_ulp;
        ug_arena_free(&scratch);
        subject->least_ulp = fmin(subject->least_ulp, worst);
        subject->most_ulp = fmax(subject->most_ulp, worst);
    }
}
