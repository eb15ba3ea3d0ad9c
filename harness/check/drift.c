/* harness/check/drift.c: why a faithful port is over budget, which lines are to blame, and what
 * would mend it. Each cause and each remedy is tried, by a run with that one thing changed. */
#include <assert.h>

#include "harness/check/arrays.h"
#include "harness/check/constants.h"
#include "harness/check/envelope.h"
#include "harness/check/steps.h"
#include "harness/check/trial.h"
#include "reference/trace/blame.h"

enum { MOST_PROBES = 4, MOST_LINES = 5 };

struct drift {
    struct ug_inquiry *inquiry;
    size_t k; /* the output that is furthest over budget */
    struct ug_errors errors;
    struct ug_trial *rounded; /* the port's own rounding, modelled in MPFR */
    enum ug_cause cause;
    const char *cure;             /* what the run that showed the cause changed */
    const struct ug_array *cured; /* its outputs */
};

static struct ug_errors errors_of(const struct drift *drift, const struct ug_array *outputs)
{
    struct ug_inquiry *inquiry = drift->inquiry;
    const struct ug_subject *subject = &inquiry->subjects[drift->k];
    struct ug_array narrow = ug_array_as(&inquiry->arena, &outputs[drift->k], subject->type);
    return ug_measure(&inquiry->arena, &subject->stick, &narrow, NULL);
}

static void choose_output(struct drift *drift)
{
    struct ug_inquiry *inquiry = drift->inquiry;
    for (size_t k = 0; k < inquiry->subject_count; k++) {
        const struct ug_yardstick *stick = &inquiry->subjects[k].stick;
        struct ug_errors errors = ug_measure(&inquiry->arena, stick, &inquiry->gpu[k], NULL);
        if (ug_too_many_over(stick, errors.over_budget) &&
            (!drift->errors.present || errors.budget_used > drift->errors.budget_used)) {
            drift->k = k;
            drift->errors = errors;
        }
    }
}

/* A change that only tips a marginal case over the line is luck, not the cause. */
static bool cures(const struct drift *drift, const struct ug_array *before,
                  const struct ug_array *after)
{
    if (!before || !after)
        return false;
    const struct ug_yardstick *stick = &drift->inquiry->subjects[drift->k].stick;
    struct ug_errors was = errors_of(drift, before), is = errors_of(drift, after);
    return ug_too_many_over(stick, was.over_budget) && !ug_too_many_over(stick, is.over_budget) &&
           !(is.max_ulp > was.max_ulp * 0.75 && is.budget_used > was.budget_used * 0.75);
}

static bool try_cause(struct drift *drift, enum ug_cause cause, const struct ug_array *before,
                      struct ug_trial *changed, const char *cure)
{
    if (!UG_RUN(drift->inquiry, changed))
        return false;
    if (cures(drift, before, ug_outputs_of(changed))) {
        drift->cause = cause;
        drift->cure = cure;
        drift->cured = changed->run.outputs;
    }
    return true;
}

/* Even careful math functions are built on approximate instructions, so the optimised build counts
 * only where the source or its flags ask for them. */
static bool try_fast_math(struct drift *drift)
{
    struct ug_inquiry *inquiry = drift->inquiry;
    const struct ug_run *checked = &inquiry->checked[UG_PORT]->run;
    if (!checked->facts.approximations && !inquiry->shipping.fast_math)
        return true;
    for (int shipping = inquiry->emulated->options.shipping; shipping >= 0 && !drift->cause;
         shipping--) {
        struct ug_run_options exact = {.shipping = shipping, .exact_instructions = true};
        if (!try_cause(drift, UG_CAUSE_FAST_MATH, inquiry->gpu, ug_trial(inquiry, UG_PORT, exact),
                       "with exact instructions and subnormals"))
            return false;
    }
    return true;
}

static bool try_exemptions(struct drift *drift)
{
    struct ug_inquiry *inquiry = drift->inquiry;
    const struct ug_array *before = ug_outputs_of(drift->rounded);
    if (!drift->rounded || !before)
        return true;
    if (!drift->cause && drift->rounded->run.facts.out_of_range) {
        struct ug_trial *trial = ug_rounded_trial(inquiry);
        trial->options.unbounded_exponent = true;
        if (!try_cause(drift, UG_CAUSE_RANGE, before, trial, "with an unbounded exponent"))
            return false;
    }
    if (drift->cause || !drift->rounded->run.constants.count)
        return true;
    struct ug_trial *trial = ug_rounded_trial(inquiry);
    trial->options.exact_literals = true;
    trial->options.substitutes = inquiry->matched;
    return try_cause(drift, UG_CAUSE_CONSTANT, before, trial, "with exact literals");
}

/* One rounding can flip an integer by its whole scale, with no growth at all; then doubles mend it.
 */
static bool is_unstable(const struct drift *drift)
{
    const struct ug_inquiry *inquiry = drift->inquiry;
    const struct ug_subject *subject = &inquiry->subjects[drift->k];
    return subject->stick.scale > 0 && drift->errors.max_abs >= subject->stick.scale / 2 &&
           (ug_is_float(subject->type) ||
            !ug_outputs_fit(inquiry, ug_outputs_of(inquiry->widened)));
}

static bool find_cause(struct drift *drift)
{
    struct ug_inquiry *inquiry = drift->inquiry;
    if (!try_fast_math(drift))
        return false;
    if (inquiry->checked[UG_PORT]->run.facts.floats) {
        drift->rounded = ug_rounded_trial(inquiry);
        drift->rounded->options.record = !inquiry->options->verdict_only;
    }
    if (!UG_RUN(inquiry, drift->rounded) || !try_exemptions(drift) ||
        !ug_envelope_try_orders(inquiry->envelope))
        return false;
    if (!drift->cause)
        drift->cause = ug_order_breaks_budget(inquiry->envelope) ? UG_CAUSE_ORDER
                       : is_unstable(drift)                      ? UG_CAUSE_UNSTABLE
                                                                 : UG_CAUSE_ROUNDING;
    return true;
}

static const struct {
    const char *why, *hint;
} texts[] = {
    [UG_CAUSE_ROUNDING] = {"its rounding errors add up", NULL},
    [UG_CAUSE_ORDER] = {"the order of its atomics changes the result",
                        "accumulate in a wider type, or reduce in a fixed order"},
    [UG_CAUSE_FAST_MATH] = {"fast math approximates or flushes to zero",
                            "drop --use_fast_math or the intrinsic here, or widen the budget"},
    [UG_CAUSE_CONSTANT] = {"a literal is rounded too coarsely",
                           "give the literal more digits, and the wider type"},
    [UG_CAUSE_UNSTABLE] = {"errors grow until no digit survives",
                           "no budget fits this: use a stabler scheme or fewer steps, or check a "
                           "quantity that survives"},
    [UG_CAUSE_RANGE] = {"a value overflows or underflows its type",
                        "rescale the value, or use a type with a wider exponent"},
};

static const char *error_text(const struct drift *drift, const struct ug_errors *errors)
{
    struct ug_inquiry *inquiry = drift->inquiry;
    const struct ug_subject *subject = &inquiry->subjects[drift->k];
    const char *size = ug_is_float(subject->type) && !isnan(subject->check->budget.ulp)
                           ? UG_TEXT(inquiry, "%.3g ULP", errors->max_ulp)
                           : UG_TEXT(inquiry, "an error of %.2g", errors->max_abs);
    return UG_TEXT(inquiry, "%s at worst, %s", size,
                   ug_too_many_over(&subject->stick, errors->over_budget) ? "still over budget"
                                                                          : "within budget");
}

static void note_trial(const struct drift *drift, struct ug_finding *finding, const char *change,
                       const struct ug_array *outputs)
{
    struct ug_errors errors = errors_of(drift, outputs);
    UG_NOTE(drift->inquiry, finding, "tried", UG_NOWHERE, "%s: %s", change,
            error_text(drift, &errors));
}

/* The model's own worst elements, where its errors are those that matter, and the GPU's worst. */
static struct ug_blame find_blame(const struct drift *drift)
{
    struct ug_inquiry *inquiry = drift->inquiry;
    if (!drift->rounded || !ug_outputs_of(drift->rounded) || !drift->rounded->run.tape)
        return (struct ug_blame){0};
    const struct ug_run *run = &drift->rounded->run;
    struct ug_errors modelled = errors_of(drift, run->outputs);
    uint32_t nodes[MOST_PROBES] = {
        run->tape->outputs[drift->k][drift->errors.worst.items[0].index]};
    size_t count = 1;
    for (; count < MOST_PROBES && count <= modelled.worst.count; count++)
        nodes[count] = run->tape->outputs[drift->k][modelled.worst.items[count - 1].index];
    enum ug_blame_kind kind = drift->cause == UG_CAUSE_RANGE      ? UG_BLAME_RANGE
                              : drift->cause == UG_CAUSE_CONSTANT ? UG_BLAME_LITERALS
                                                                  : UG_BLAME_ROUNDING;
    return ug_blame(&inquiry->arena, run, nodes, count, kind);
}

static const char *lines_text(struct ug_inquiry *inquiry, const struct ug_places *lines)
{
    const char *text = lines->count == 1 ? "line" : "lines";
    for (size_t n = 0; n < lines->count; n++)
        text = ug_format(&inquiry->arena, "%s%s%d", text,
                         n == 0                  ? " "
                         : n + 1 == lines->count ? " and "
                                                 : ", ",
                         lines->items[n].line);
    return text;
}

/* Widens the worst line, then the worst three, then all that are blamed, until the budget holds. */
static bool try_promotions(const struct drift *drift, const struct ug_blame *blame,
                           struct ug_finding *finding, bool *mended)
{
    struct ug_inquiry *inquiry = drift->inquiry;
    const struct ug_run_facts *facts = &inquiry->checked[UG_PORT]->run.facts;
    const char *wider = !facts->narrow_floats                          ? "a type wider than double"
                        : inquiry->subjects[drift->k].type == UG_FLOAT ? "double"
                                                                       : "the next wider type";
    size_t most = UG_MIN(blame->lines.count, MOST_LINES);
    for (size_t count = 1, done = 0; done < most && !*mended;
         done = count, count = UG_MIN(count + 2, most)) {
        struct ug_trial *trial = ug_rounded_trial(inquiry);
        for (size_t n = 0; n < count; n++)
            UG_PUSH(&inquiry->arena, trial->options.promoted, blame->lines.items[n].place);
        if (!UG_RUN(inquiry, trial))
            return false;
        *mended = ug_outputs_fit(inquiry, ug_outputs_of(trial));
        if (ug_outputs_of(trial) && (*mended || count == most))
            note_trial(drift, finding,
                       UG_TEXT(inquiry, "with %s in %s",
                               lines_text(inquiry, &trial->options.promoted), wider),
                       trial->run.outputs);
        ug_discard(trial);
    }
    return true;
}

static bool note_remedies(const struct drift *drift, const struct ug_blame *blame,
                          struct ug_finding *finding)
{
    struct ug_inquiry *inquiry = drift->inquiry;
    bool mended = drift->cured != NULL;
    if (mended)
        note_trial(drift, finding, drift->cure, drift->cured);
    else if (!try_promotions(drift, blame, finding, &mended))
        return false;
    if (!mended && ug_outputs_of(inquiry->widened) &&
        inquiry->checked[UG_PORT]->run.facts.narrow_floats)
        note_trial(drift, finding, "with every float in double", inquiry->widened->run.outputs);
    if (!finding->hint || (mended && drift->cause == UG_CAUSE_UNSTABLE))
        finding->hint = mended ? "make that change, keeping the result in the wider type, or widen "
                                 "the budget"
                               : "`ulpgate budget` proposes a budget that this rounding fits";
    return true;
}

static void note_blame(const struct drift *drift, const struct ug_blame *blame,
                       struct ug_finding *finding)
{
    struct ug_inquiry *inquiry = drift->inquiry;
    for (size_t n = 0; n < UG_MIN(blame->lines.count, MOST_LINES); n++)
        UG_NOTE(inquiry, finding, "blame", blame->lines.items[n].place, "%s",
                blame->lines.items[n].text);
    if (blame->amplifier.file)
        UG_NOTE(inquiry, finding, "amplifier", blame->amplifier,
                "a subtraction here cancels, and magnifies earlier errors %.2g times",
                blame->amplification);
    if (!blame->lines.count && drift->rounded && ug_outputs_of(drift->rounded) &&
        drift->rounded->options.record && !drift->rounded->run.tape)
        ug_remark(inquiry, "the run is too long to trace, so the line shown only stores the "
                           "element; a smaller size would name those to blame");
}

static void note_matches(struct ug_inquiry *inquiry, struct ug_finding *finding)
{
    for (size_t n = 0; n < UG_MIN(inquiry->matched.count, MOST_LINES); n++) {
        const struct ug_constant *match = &inquiry->matched.items[n];
        UG_NOTE(inquiry, finding, "literal", match->place, "%.9g stands for the original's %.17g",
                ug_decode(match->type, match->bits), ug_number_of(match).high);
    }
}

static void note_method(const struct drift *drift, struct ug_finding *finding)
{
    struct ug_inquiry *inquiry = drift->inquiry;
    const struct ug_array *exact = inquiry->exact[UG_PORT]->run.outputs;
    if (isnan(inquiry->subjects[drift->k].check->budget.method) || ug_outputs_fit(inquiry, exact))
        return;
    note_trial(drift, finding, "with no rounding at all", exact);
    finding->hint =
        "the difference of method alone is over budget, and the budget must cover it too";
}

bool ug_judge_drift(struct ug_inquiry *inquiry)
{
    if (ug_decided(inquiry) || !inquiry->envelope)
        return true;
    if (ug_outputs_fit(inquiry, inquiry->gpu)) {
        if (ug_order_breaks_budget(inquiry->envelope))
            ug_remark(inquiry, "another order of the atomics moves an output by more than its "
                               "budget, so another run may be over it");
        if (!inquiry->device && inquiry->checked[UG_PORT]->run.facts.approximations)
            ug_remark(inquiry, "the port uses approximate instructions, which a GPU may compute "
                               "less exactly than their emulation does");
        return true;
    }
    struct drift drift = {inquiry};
    choose_output(&drift);
    assert(drift.errors.worst.items);
    if (!find_cause(&drift))
        return false;
    struct ug_blame blame = find_blame(&drift);
    const struct ug_element *worst = drift.errors.worst.items;
    struct ug_place place =
        blame.lines.count ? blame.lines.items[0].place : ug_launch_place(inquiry);
    bool explains = !inquiry->options->verdict_only && drift.rounded &&
                    4 * drift.rounded->seconds < ug_seconds_left(inquiry);
    if (explains && !blame.lines.count &&
        !ug_find_last_store(inquiry, drift.k, worst->index, &place))
        return false;
    struct ug_finding *finding = UG_FIND(
        inquiry, drift.cause, place,
        "the port %s, but %s: %zu of %zu elements of %s are over budget",
        inquiry->result->logic_compared ? "is faithful" : "has no fault", texts[drift.cause].why,
        drift.errors.over_budget, drift.errors.compared, inquiry->subjects[drift.k].check->name);
    finding->hint = texts[drift.cause].hint;
    ug_name_element(inquiry, finding, drift.k, worst->index);
    UG_NOTE(inquiry, finding, "worst", UG_NOWHERE, "%s is %s, and should be %s",
            ug_element_name(inquiry, drift.k, worst->index), worst->got, worst->want);
    note_blame(&drift, &blame, finding);
    if (drift.cause == UG_CAUSE_CONSTANT)
        note_matches(inquiry, finding);
    if (explains && !note_remedies(&drift, &blame, finding))
        return false;
    note_method(&drift, finding);
    return true;
}
