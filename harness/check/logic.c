/* harness/check/logic.c: what a gap between the two exact results means. It is a bug only when
 * nothing else could have made it. */
#include "harness/check/arrays.h"
#include "harness/check/golden.h"
#include "harness/check/ladder.h"
#include "harness/check/literals.h"
#include "harness/check/original.h"
#include "harness/check/steps.h"
#include "harness/check/suspects.h"
#include "harness/check/tolerance.h"
#include "harness/check/trial.h"

static const struct ug_array *exact_port(const struct ug_inquiry *inquiry)
{
    return inquiry->exact[UG_PORT]->run.outputs;
}

static void find_empty_reference(struct ug_inquiry *inquiry)
{
    for (size_t k = 0; k < inquiry->subject_count; k++) {
        const struct ug_subject *subject = &inquiry->subjects[k];
        size_t nans = 0, i = 0;
        for (; subject->stick.want && i < subject->count; i++)
            if (ug_is_compared(subject, i) && (nans++, !isnan(ug_array_at(subject->stick.want, i))))
                break;
        if (nans && i == subject->count)
            UG_FIND(inquiry, UG_CAUSE_REFERENCE, subject->check->place,
                    "every value of %s is NaN in the reference, and NaNs that agree prove nothing",
                    subject->check->name)
                ->hint = "inputs for which the computation is defined would settle it";
    }
}

/* Whether each element of the gap passes `test`. */
static bool throughout_gap(const struct ug_inquiry *inquiry,
                           bool (*test)(const struct ug_inquiry *, size_t k, size_t i))
{
    for (size_t k = 0; k < inquiry->subject_count; k++)
        for (size_t i = 0; i < inquiry->subjects[k].count; i++)
            if (ug_differs(inquiry, k, exact_port(inquiry), i) && !test(inquiry, k, i))
                return false;
    return true;
}

static struct ug_finding *undecided(struct ug_inquiry *inquiry, const struct ug_gap *gap,
                                    enum ug_cause cause, struct ug_place place, const char *message)
{
    struct ug_finding *finding = UG_FIND(inquiry, cause, place, "%s", message);
    ug_note_gap(inquiry, finding, gap);
    return finding;
}

static const char *method_hint(struct ug_inquiry *inquiry, const struct ug_gap *gap)
{
    return UG_TEXT(inquiry,
                   "if a gap of this size is meant, `method: %.1e` in the check of %s settles it",
                   2 * gap->worst, inquiry->subjects[gap->output].check->name);
}

static bool is_from_bits(const struct ug_inquiry *inquiry, size_t k, size_t i)
{
    const struct ug_array *sides[] = {&exact_port(inquiry)[k], inquiry->subjects[k].stick.want};
    bool flagged = false;
    for (size_t n = 0; n < UG_COUNT(sides); n++)
        flagged |= sides[n]->flags && sides[n]->flags[i] & UG_FROM_BITS;
    return flagged && isnan(inquiry->subjects[k].check->budget.method);
}

static struct ug_place first_loss(const struct ug_inquiry *inquiry)
{
    for (int side = 0; side < UG_SIDE_COUNT; side++)
        if (inquiry->exact[side] && inquiry->exact[side]->run.losses.count)
            return inquiry->exact[side]->run.losses.items[0];
    return UG_NOWHERE;
}

static bool much_nearer(const struct ug_array *value, const struct ug_array *to,
                        const struct ug_array *than, size_t i)
{
    double near = ug_distance(value, to, i);
    return isfinite(near) && 16 * near < ug_distance(value, than, i);
}

static bool native_sides_with_port(const struct ug_inquiry *inquiry, size_t k, size_t i)
{
    return much_nearer(&inquiry->cpu[k], &exact_port(inquiry)[k], inquiry->subjects[k].stick.want,
                       i);
}

static bool emulated_sides_with_original(const struct ug_inquiry *inquiry, size_t k, size_t i)
{
    return much_nearer(&inquiry->emulated->run.outputs[k], inquiry->subjects[k].stick.want,
                       &exact_port(inquiry)[k], i);
}

/* Code such as (x + 0x1p23f) - 0x1p23f, or a loop that halves an epsilon, means its rounding. Its
 * exact run is then far from what it gives as written, which is what the other side computes. */
static bool find_meant_rounding(struct ug_inquiry *inquiry, const struct ug_gap *gap)
{
    if (ug_outputs_fit(inquiry, exact_port(inquiry)))
        return false;
    bool original = inquiry->cpu && throughout_gap(inquiry, native_sides_with_port);
    if (!original && !(ug_outputs_fit(inquiry, inquiry->emulated->run.outputs) &&
                       throughout_gap(inquiry, emulated_sides_with_original)))
        return false;
    undecided(inquiry, gap, UG_CAUSE_REFERENCE,
              original ? inquiry->spec->code[UG_ORIGINAL].run_place : ug_launch_place(inquiry),
              original ? "the port agrees with the original as written, but the original's result "
                         "depends on its rounding, and changes in exact arithmetic"
                       : "the port as written agrees with the original, but its result depends on "
                         "its rounding, and changes in exact arithmetic")
        ->hint = "spelling out the rounding that is meant (rint, an integer loop count, a literal "
                 "epsilon) would settle it";
    return true;
}

/* A constant that the compiler computed is as far from its meaning as a few roundings take it. */
static bool find_rounded_constant(struct ug_inquiry *inquiry, const struct ug_gap *gap)
{
    bool narrow = inquiry->checked[UG_PORT]->run.facts.narrow_floats;
    for (int side = 0; side < UG_SIDE_COUNT; side++) {
        const struct ug_findings *rounded = &inquiry->analysis[side].warnings;
        if (!rounded->count || gap->worst > 64 * ug_ulp(narrow ? UG_FLOAT : UG_DOUBLE, 1))
            continue;
        undecided(
            inquiry, gap, UG_CAUSE_LITERALS, rounded->items[0].place,
            UG_TEXT(inquiry, "the two sides differ slightly, and %s", rounded->items[0].message))
            ->hint = UG_TEXT(inquiry, "to settle it, %s", rounded->items[0].hint);
        return true;
    }
    return false;
}

/* Whatever made a golden array may have rounded worse than the port does. */
static bool is_near_golden(const struct ug_inquiry *inquiry, size_t k, size_t i)
{
    const struct ug_subject *subject = &inquiry->subjects[k];
    return subject->check->golden && ug_is_float(subject->type) &&
           ug_distance(&exact_port(inquiry)[k], subject->stick.want, i) <=
               256 * ug_ulp(inquiry->subjects[k].golden_type, subject->stick.scale);
}

static bool is_same_set(struct ug_inquiry *inquiry, size_t k)
{
    struct ug_subject *subject = &inquiry->subjects[k];
    struct ug_array ours = ug_array_copy(&inquiry->arena, &exact_port(inquiry)[k]);
    struct ug_array theirs = ug_array_copy(&inquiry->arena, subject->stick.want);
    ug_sort_selected(subject->check->selected, &ours, NULL);
    ug_sort_selected(subject->check->selected, &theirs, NULL);
    for (size_t i = 0; i < subject->count; i++)
        if ((!subject->check->selected || subject->check->selected[i]) &&
            (ug_is_unwritten(&ours, i) != ug_is_unwritten(&theirs, i) ||
             (!ug_is_unwritten(&ours, i) &&
              ug_distance(&ours, &theirs, i) > 0x1p-60 * subject->stick.scale)))
            return false;
    return true;
}

static void report_order(struct ug_inquiry *inquiry, const struct ug_gap *gap)
{
    const char *name = inquiry->subjects[gap->output].check->name;
    bool same_sets = true;
    for (size_t k = 0; k < inquiry->subject_count; k++)
        same_sets &= !inquiry->subjects[k].follows_order || is_same_set(inquiry, k);
    undecided(inquiry, gap, same_sets ? UG_CAUSE_ORDER : UG_CAUSE_UNSETTLED,
              ug_launch_place(inquiry),
              same_sets ? UG_TEXT(inquiry,
                                  "%s holds the original's values, but in the order in "
                                  "which atomics happen to run",
                                  name)
                        : UG_TEXT(inquiry,
                                  "even in exact arithmetic %s depends on the order of "
                                  "atomics, so it has no one right value",
                                  name))
        ->hint = same_sets ? "`unordered: true` in its check compares it as a set"
                           : "checking an output that every order gives alike would settle it; "
                             "if this one should be such, the atomics are wrong";
}

/* Marks the outputs that change with the order of threads even in exact arithmetic. */
static bool find_order_dependence(struct ug_inquiry *inquiry)
{
    const struct ug_trial *forward = inquiry->exact[UG_PORT];
    if (!forward->run.facts.atomics && !ug_has_finding(inquiry, UG_CAUSE_RACE))
        return true;
    struct ug_trial *trials[2];
    for (size_t n = 0; n < UG_COUNT(trials); n++) {
        trials[n] = ug_exact_trial(inquiry, UG_PORT, inquiry->working_precision);
        trials[n]->options.system = forward->options.system;
        trials[n]->options.order = n ? UG_ORDER_SHUFFLED : UG_ORDER_REVERSED;
    }
    if (!ug_run_trials(inquiry, trials, UG_COUNT(trials)))
        return false;
    for (size_t n = 0; n < UG_COUNT(trials); n++) {
        for (size_t k = 0; ug_outputs_of(trials[n]) && k < inquiry->subject_count; k++) {
            struct ug_subject *subject = &inquiry->subjects[k];
            double moved =
                ug_largest_distance(subject, &trials[n]->run.outputs[k], &forward->run.outputs[k]);
            subject->follows_order |=
                moved > (ug_is_float(subject->type) ? 0x1p-60 * ug_scale_of(subject) : 0);
        }
        ug_discard(trials[n]);
    }
    return true;
}

static bool follows_order(const struct ug_inquiry *inquiry, size_t k, size_t i)
{
    (void)i;
    return inquiry->subjects[k].follows_order;
}

static bool explain_gap(struct ug_inquiry *inquiry, const struct ug_gap *gap)
{
    if (!find_order_dependence(inquiry))
        return false;
    if (throughout_gap(inquiry, follows_order)) {
        report_order(inquiry, gap);
        return true;
    }
    if (throughout_gap(inquiry, is_from_bits)) {
        undecided(inquiry, gap, UG_CAUSE_BITS, first_loss(inquiry),
                  "the two sides differ, but only after a float was made from bits here, which no "
                  "precision improves")
            ->hint = method_hint(inquiry, gap);
        return true;
    }
    if (throughout_gap(inquiry, is_near_golden)) {
        if (!ug_outputs_fit(inquiry, exact_port(inquiry)))
            undecided(inquiry, gap, UG_CAUSE_REFERENCE, inquiry->subjects[gap->output].check->place,
                      "the port differs from the golden array by more than the budget, but the "
                      "array's own rounding could explain that")
                ->hint = "a golden array computed at a higher precision would settle it";
        return true;
    }
    if (find_rounded_constant(inquiry, gap))
        return true;
    bool closed, has_method = !isnan(inquiry->subjects[gap->output].check->budget.method);
    if (!ug_try_tolerances(inquiry, gap, has_method ? UG_CAUSE_LOGIC : UG_CAUSE_TOLERANCE, &closed))
        return false;
    return closed || find_meant_rounding(inquiry, gap) || ug_report_logic(inquiry, gap);
}

static void remark_on_agreement(struct ug_inquiry *inquiry)
{
    for (size_t k = 0; k < inquiry->subject_count; k++) {
        const struct ug_subject *subject = &inquiry->subjects[k];
        if (isnan(subject->check->budget.method) || !inquiry->result->logic_compared)
            continue;
        double gap = ug_largest_distance(subject, &exact_port(inquiry)[k], subject->stick.want);
        ug_remark(inquiry,
                  "the two methods differ by %.2g of the scale of %s; `method` allows %.2g",
                  gap / ug_scale_of(subject), subject->check->name, subject->check->budget.method);
    }
    UG_EACH (loss, inquiry->exact[UG_PORT]->run.losses)
        UG_WARN(inquiry, UG_CAUSE_ROUNDED_VALUE, *loss,
                "a float made from bits is used here, so its precision was not raised");
}

/* Rounding is then measured from the port's own exact result: where a golden array agrees with it,
 * since it has more digits, and where the case allows the difference. */
static void prefer_port(struct ug_inquiry *inquiry, bool allowed)
{
    for (size_t k = 0; k < inquiry->subject_count; k++) {
        struct ug_subject *subject = &inquiry->subjects[k];
        if (allowed || (subject->check->golden && isnan(subject->check->budget.method)))
            ug_set_reference(subject, &exact_port(inquiry)[k]);
    }
    if (allowed)
        ug_remark(inquiry, "errors are measured from the port's own exact result, since the case "
                           "allows it to differ from the original");
}

bool ug_judge_logic(struct ug_inquiry *inquiry)
{
    if (!ug_decided(inquiry))
        find_empty_reference(inquiry);
    if (ug_decided(inquiry))
        return true;
    struct ug_gap gap;
    if (!ug_climb(inquiry, &gap) ||
        (!ug_decided(inquiry) && !ug_guard_original(inquiry, gap.count > 0)))
        return false;
    if (ug_decided(inquiry))
        return true;
    inquiry->result->logic_compared = inquiry->spec->has_original;
    UG_EACH (check, inquiry->spec->checks)
        inquiry->result->logic_compared |= check->golden != NULL;
    size_t earlier = inquiry->result->findings.count;
    if (gap.count && !explain_gap(inquiry, &gap))
        return false;
    if (!gap.count)
        ug_judge_floor(inquiry);
    if (ug_decided(inquiry))
        return true;
    remark_on_agreement(inquiry);
    prefer_port(inquiry, inquiry->result->findings.count > earlier);
    if (!inquiry->result->logic_compared)
        ug_remark(inquiry,
                  "logic was not compared: with no original, the port at high precision is "
                  "its own reference");
    return true;
}
