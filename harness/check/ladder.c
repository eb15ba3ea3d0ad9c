#include "harness/check/ladder.h"

#include "harness/check/golden.h"
#include "harness/check/literals.h"
#include "harness/check/original.h"
#include "harness/check/steps.h"
#include "harness/check/trial.h"

enum { CONFIRMING_PRECISION = 511, LAST_PRECISION = 4095 };

static const char *const side_names[] = {"port", "original"};

static bool has_golden(const struct ug_inquiry *inquiry)
{
    UG_EACH (check, inquiry->spec->checks)
        if (check->golden)
            return true;
    return false;
}

static bool has_float_output(const struct ug_inquiry *inquiry)
{
    for (int side = 0; side < UG_SIDE_COUNT; side++)
        UG_EACH (view, inquiry->spec->jobs[side].outputs)
            if (ug_is_float(view->type))
                return true;
    return false;
}

/* Precision changes nothing in a side that has no floats. */
static bool climbs(const struct ug_trial *trial)
{
    return trial && trial->options.system == UG_SYSTEM_MPFR;
}

static void adopt_references(struct ug_inquiry *inquiry)
{
    const struct ug_trial *truth =
        inquiry->exact[inquiry->exact[UG_ORIGINAL] ? UG_ORIGINAL : UG_PORT];
    const struct ug_array *outputs = ug_outputs_of(truth);
    for (size_t k = 0; k < inquiry->subject_count; k++) {
        struct ug_subject *subject = &inquiry->subjects[k];
        subject->stick = (struct ug_yardstick){0};
        if (subject->check->golden)
            ug_set_reference(subject, ug_golden_of(inquiry, subject));
        else if (outputs)
            ug_set_reference(subject, &outputs[k]);
    }
    for (int side = 0; side < UG_SIDE_COUNT; side++)
        if (climbs(inquiry->exact[side]) && ug_outputs_of(inquiry->exact[side]))
            inquiry->result->precision = inquiry->exact[side]->options.precision;
}

static void take_host_run(struct ug_inquiry *inquiry)
{
    const struct ug_native *host = inquiry->host;
    inquiry->cpu = host && host->ran && host->run.finished ? host->run.outputs : NULL;
}

/* A port that only moves data or computes integers needs no precision, and if the native original
 * gives the same bits there is nothing more to ask of it. Sets `exact` for the sides that this
 * settles. */
static bool try_without_floats(struct ug_inquiry *inquiry, bool *settled)
{
    struct ug_trial *checked = inquiry->checked[UG_PORT];
    ug_run_task(ug_native_task(inquiry->host));
    if (!ug_native_ran(inquiry, inquiry->host))
        return false;
    take_host_run(inquiry);
    *settled = !has_golden(inquiry) &&
               (!inquiry->host ||
                (inquiry->cpu && ug_same_outputs(inquiry, inquiry->cpu, checked->run.outputs)));
    if (*settled || !has_float_output(inquiry))
        inquiry->exact[UG_PORT] = checked;
    if (*settled || !inquiry->host || has_float_output(inquiry))
        return true;
    if (!ug_check_original(inquiry))
        return false;
    if (!inquiry->checked[UG_ORIGINAL]->run.facts.floats)
        inquiry->exact[UG_ORIGINAL] = inquiry->checked[UG_ORIGINAL];
    return true;
}

static bool run_first_rung(struct ug_inquiry *inquiry)
{
    bool has_original = inquiry->spec->has_original;
    struct ug_trial *port = NULL, *original = NULL;
    if (has_original && !inquiry->exact[UG_ORIGINAL])
        original = ug_exact_trial(inquiry, UG_ORIGINAL, UG_FIRST_PRECISION);
    /* After a fault, the outputs are only measured. */
    if (!inquiry->exact[UG_PORT] && !(ug_decided(inquiry) && has_original))
        port = ug_exact_trial(inquiry, UG_PORT, UG_FIRST_PRECISION);
    if (port && !ug_decided(inquiry))
        inquiry->widened =
            ug_trial(inquiry, UG_PORT, (struct ug_run_options){.system = UG_SYSTEM_DOUBLE});
    struct ug_native *host = inquiry->host && !inquiry->host->ran ? inquiry->host : NULL;
    struct ug_task tasks[] = {ug_trial_task(original), ug_trial_task(port),
                              ug_trial_task(inquiry->widened), ug_native_task(host)};
    ug_run_tasks(tasks, UG_COUNT(tasks), inquiry->jobs);
    take_host_run(inquiry);
    inquiry->exact[UG_ORIGINAL] = original ? original : inquiry->exact[UG_ORIGINAL];
    inquiry->exact[UG_PORT] = port ? port : inquiry->exact[UG_PORT];
    if (port)
        UG_PUSH(&inquiry->arena, inquiry->rungs, port);
    return ug_trial_ran(inquiry, original) && ug_trial_ran(inquiry, port) &&
           ug_trial_ran(inquiry, inquiry->widened) && ug_native_ran(inquiry, host);
}

static bool leaves_unwritten(const struct ug_inquiry *inquiry)
{
    const struct ug_array *outputs = inquiry->checked[UG_PORT]->run.outputs;
    for (size_t k = 0; k < inquiry->subject_count; k++)
        for (size_t i = 0; outputs[k].flags && i < outputs[k].count; i++)
            if (ug_is_unwritten(&outputs[k], i) && ug_is_compared(&inquiry->subjects[k], i))
                return true;
    return false;
}

bool ug_find_reference(struct ug_inquiry *inquiry)
{
    if (!ug_outputs_of(inquiry->emulated))
        return true;
    if (inquiry->spec->has_original)
        inquiry->host = ug_native(inquiry, UG_ORIGINAL, 1);
    /* Only a checked run tells which elements the original leaves unwritten too. */
    if (inquiry->host && leaves_unwritten(inquiry) && !ug_check_original(inquiry))
        return false;
    bool settled = false;
    if (!inquiry->checked[UG_PORT]->run.facts.floats && !try_without_floats(inquiry, &settled))
        return false;
    if (!settled && !run_first_rung(inquiry))
        return false;
    inquiry->working_precision = UG_FIRST_PRECISION;
    adopt_references(inquiry);
    return true;
}

/* A result that is exactly zero in theory is noise, which shrinks as the precision grows. */
bool ug_same_activity(const struct ug_run *lower, const struct ug_run *upper)
{
    for (size_t id = 0; id < UG_MIN(lower->activity.count, upper->activity.count); id++) {
        struct ug_activity low = lower->activity.items[id], high = upper->activity.items[id];
        if (low.count != high.count || (!isfinite(low.magnitude) && !isfinite(high.magnitude)))
            continue;
        bool vanishes = high.magnitude <= 0x1p-30 * low.magnitude && isfinite(low.magnitude);
        if (!vanishes && !(fabs(low.magnitude - high.magnitude) <= 1e-9 * high.magnitude &&
                           isfinite(high.magnitude)))
            return false;
    }
    return true;
}

struct ladder {
    struct ug_inquiry *inquiry;
    int precision;
    bool settled[UG_SIDE_COUNT];
    struct ug_gap moved[UG_SIDE_COUNT]; /* the output that changed most on the last step */
    double seconds;                     /* that the last step took */
};

/* Adds `weight` times each element's change to its noise. */
static void compare_rungs(struct ladder *ladder, const struct ug_trial *lower,
                          const struct ug_trial *upper, double weight)
{
    struct ug_inquiry *inquiry = ladder->inquiry;
    const struct ug_array *before = ug_outputs_of(lower), *after = upper->run.outputs;
    struct ug_gap moved = {0};
    for (size_t k = 0; before && k < inquiry->subject_count; k++) {
        struct ug_subject *subject = &inquiry->subjects[k];
        double scale =
            ug_yardstick(&after[k], subject->check->selected, subject->check->budget, subject->type)
                .scale;
        double limit = ug_is_float(subject->type) ? 0x1p-40 * scale + ug_ulp(subject->type, 0) : 0;
        for (size_t i = 0; i < subject->count; i++) {
            if (!ug_is_compared(subject, i))
                continue;
            double change = ug_distance(&before[k], &after[k], i);
            subject->noise[i] += weight * change;
            double size = change / (scale > 0 ? scale : 1);
            if (change > limit && (!moved.count++ || size > moved.worst))
                moved = (struct ug_gap){moved.count, k, i, size};
        }
    }
    ladder->moved[upper->side] = moved;
    ladder->settled[upper->side] =
        before && !moved.count && ug_same_activity(&lower->run, &upper->run);
}

static void reset_noise(struct ug_inquiry *inquiry)
{
    for (size_t k = 0; k < inquiry->subject_count; k++) {
        struct ug_subject *subject = &inquiry->subjects[k];
        if (!subject->noise)
            subject->noise = UG_NEW(&inquiry->arena, double, subject->count);
        memset(subject->noise, 0, subject->count * sizeof *subject->noise);
        if (subject->check->golden)
            ug_add_golden_noise(inquiry, k);
    }
}

/* The double run is the port's lower rung. Its change overstates the error at 127 bits by 2^74,
 * of which half is kept as a margin. The original has no lower rung yet: while it agrees with a
 * settled port it needs none. */
static void start(struct ladder *ladder)
{
    struct ug_inquiry *inquiry = ladder->inquiry;
    reset_noise(inquiry);
    for (int side = 0; side < UG_SIDE_COUNT; side++)
        ladder->settled[side] = !climbs(inquiry->exact[side]);
    if (climbs(inquiry->exact[UG_PORT]))
        compare_rungs(ladder, inquiry->widened, inquiry->exact[UG_PORT], 0x1p-37);
    for (int side = 0; side < UG_SIDE_COUNT; side++)
        if (climbs(inquiry->exact[side])) {
            ladder->settled[UG_PORT] &= !inquiry->exact[side]->run.facts.near_ties;
            ladder->seconds += inquiry->exact[side]->seconds;
        }
}

/* A side that faults only in exact arithmetic leaves nothing to compare. */
static bool report_fault(struct ug_inquiry *inquiry, const struct ug_trial *trial)
{
    if (trial->side == UG_ORIGINAL && !ug_guard_original(inquiry, true))
        return false;
    if (ug_decided(inquiry))
        return true;
    if (!trial->run.findings.count)
        return ug_fail(inquiry->error, UG_CAUSE_CASE, UG_NOWHERE, "the %s did not reach its end",
                       side_names[trial->side]);
    const struct ug_finding *fault = trial->run.findings.items;
    struct ug_finding *finding = UG_FIND(inquiry, UG_CAUSE_UNSETTLED, fault->place,
                                         "the %s runs to its end as written, but not at %d bits",
                                         side_names[trial->side], trial->options.precision);
    UG_NOTE(inquiry, finding, ug_cause_name(fault->cause), fault->place, "%s", fault->message);
    finding->hint =
        "this line relies on rounding; a cap on the loop, or a clamp on the index, that "
        "also holds in exact arithmetic would settle it";
    return ug_decided(inquiry) ||
           ug_fail(inquiry->error, UG_CAUSE_CASE, fault->place,
                   "the case allows a finding that leaves nothing to compare");
}

static const struct ug_trial *faulted_side(const struct ug_inquiry *inquiry)
{
    for (int side = UG_SIDE_COUNT - 1; side >= 0; side--)
        if (inquiry->exact[side] && !ug_outputs_of(inquiry->exact[side]))
            return inquiry->exact[side];
    return NULL;
}

static bool step_up(struct ladder *ladder, int precision)
{
    struct ug_inquiry *inquiry = ladder->inquiry;
    struct ug_trial *lower[UG_SIDE_COUNT], *upper[UG_SIDE_COUNT];
    for (int side = 0; side < UG_SIDE_COUNT; side++) {
        lower[side] = inquiry->exact[side];
        upper[side] = climbs(lower[side]) ? ug_exact_trial(inquiry, side, precision) : NULL;
    }
    double begun = ug_now();
    if (!UG_RUN(inquiry, upper[UG_ORIGINAL], upper[UG_PORT]))
        return false;
    ladder->seconds = ug_now() - begun;
    inquiry->working_precision = ladder->precision;
    ladder->precision = precision;
    for (int side = 0; side < UG_SIDE_COUNT; side++)
        inquiry->exact[side] = upper[side] ? upper[side] : lower[side];
    if (upper[UG_PORT])
        UG_PUSH(&inquiry->arena, inquiry->rungs, upper[UG_PORT]);
    adopt_references(inquiry);
    if (faulted_side(inquiry))
        return true;
    reset_noise(inquiry);
    for (int side = 0; side < UG_SIDE_COUNT; side++)
        if (upper[side])
            compare_rungs(ladder, lower[side], upper[side], 16);
        else
            ladder->settled[side] = true;
    if (upper[UG_ORIGINAL])
        ug_discard(lower[UG_ORIGINAL]);
    return true;
}

static void report_unsettled(const struct ladder *ladder)
{
    struct ug_inquiry *inquiry = ladder->inquiry;
    enum ug_side side = ladder->settled[UG_PORT] ? UG_ORIGINAL : UG_PORT;
    struct ug_gap moved = ladder->moved[side];
    bool out_of_time = ladder->precision < LAST_PRECISION;
    struct ug_finding *finding = UG_FIND(
        inquiry, UG_CAUSE_UNSETTLED,
        side == UG_PORT ? ug_launch_place(inquiry) : inquiry->spec->code[side].run_place,
        out_of_time ? "the %s has not settled at %d bits, and the timeout leaves no room for more"
                    : "the %s does not settle even at %d bits, so there is no true answer to "
                      "compare with",
        side_names[side], ladder->precision);
    if (moved.count) {
        UG_NOTE(inquiry, finding, "change", UG_NOWHERE,
                "%s moved by %.2g of the output's scale on the last rise in precision",
                ug_element_name(inquiry, moved.output, moved.index), moved.worst);
        ug_name_element(inquiry, finding, moved.output, moved.index);
    } else if (ladder->precision > UG_FIRST_PRECISION) {
        UG_NOTE(inquiry, finding, "change", UG_NOWHERE,
                "the outputs agree between precisions, but the values on the way to them do not");
    }
    finding->hint = out_of_time ? "a longer `timeout`, or smaller params, would settle it"
                                : "each step magnifies the last one's error: fewer steps would "
                                  "settle it";
}

/* The port may only have written elements that the original leaves as they were. */
static bool find_gap(struct ug_inquiry *inquiry, struct ug_gap *gap)
{
    *gap = ug_find_gap(inquiry, inquiry->exact[UG_PORT]->run.outputs);
    if (!gap->count || !inquiry->host || inquiry->checked[UG_ORIGINAL] ||
        ug_array_at(inquiry->subjects[gap->output].stick.want, gap->index) != 0)
        return true;
    if (!ug_check_original(inquiry))
        return false;
    *gap = ug_find_gap(inquiry, inquiry->exact[UG_PORT]->run.outputs);
    return true;
}

bool ug_climb(struct ug_inquiry *inquiry, struct ug_gap *gap)
{
    *gap = (struct ug_gap){0};
    struct ladder ladder = {inquiry, UG_FIRST_PRECISION};
    if (!faulted_side(inquiry) && (inquiry->result->precision || has_golden(inquiry)))
        start(&ladder);
    else
        ladder.settled[UG_PORT] = ladder.settled[UG_ORIGINAL] = true;
    for (bool matched = false; !faulted_side(inquiry);) {
        bool settled = ladder.settled[UG_PORT];
        if (settled && !find_gap(inquiry, gap))
            return false;
        /* Literals are matched against the original's values, so those must be right first. */
        bool original_holds = ladder.settled[UG_ORIGINAL] || ladder.precision == UG_FIRST_PRECISION;
        if (settled && gap->count && !matched && original_holds && inquiry->result->precision) {
            matched = true;
            if (!ug_match_literals(inquiry, gap))
                return false;
        }
        bool confirmed = ladder.precision >= CONFIRMING_PRECISION || !inquiry->result->precision;
        if (settled && (!gap->count || (confirmed && ladder.settled[UG_ORIGINAL])))
            return true;
        if (ladder.precision >= LAST_PRECISION || 3 * ladder.seconds > ug_seconds_left(inquiry)) {
            *gap = (struct ug_gap){0};
            report_unsettled(&ladder);
            return true;
        }
        int next = 2 * ladder.precision + 1;
        if (!step_up(&ladder, settled ? UG_MAX(next, CONFIRMING_PRECISION) : next))
            return false;
    }
    return report_fault(inquiry, faulted_side(inquiry));
}
