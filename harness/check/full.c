/* harness/check/full.c: the full size of a case that was judged at its small one. There is no exact
 * reference here, only the native original, which rounds too, and a sample of the port's blocks. So
 * only a gross difference is a bug: one far beyond the small size's errors, grown with the work. */
#include "harness/check/arrays.h"
#include "harness/check/gap.h"
#include "harness/check/golden.h"
#include "harness/check/pattern.h"
#include "harness/check/repeats.h"
#include "harness/check/sample.h"
#include "harness/check/steps.h"
#include "harness/check/trial.h"

/* A branch that rounding flips makes a gross difference too, but a rare one. */
enum { GROSS_FACTOR = 64, FEWEST_GROSS = 8 };

struct full {
    struct ug_inquiry *inquiry;
    const struct ug_inquiry *small;
    struct ug_sample sample;
    const struct ug_array *nudged; /* the GPU's outputs for inputs moved by one ULP */
    size_t earlier_findings;
};

static bool has_new_finding(const struct full *full)
{
    return full->inquiry->result->findings.count > full->earlier_findings;
}

static double growth_of(const struct full *full)
{
    const struct ug_job *large = &full->inquiry->spec->jobs[UG_PORT];
    const struct ug_job *small = &full->small->spec->jobs[UG_PORT];
    double growth = 1;
    for (size_t n = 0; n < large->buffers.count; n++)
        growth = fmax(growth, (double)large->buffers.items[n].count /
                                  fmax(1, (double)small->buffers.items[n].count));
    for (size_t n = 0; n < large->params.count; n++)
        if (!ug_is_float(large->params.items[n].type))
            growth = fmax(growth, fabs((double)(int64_t)large->params.items[n].bits) /
                                      fmax(1, fabs((double)(int64_t)small->params.items[n].bits)));
    return growth;
}

static double gross_limit(const struct full *full, size_t k)
{
    const struct ug_subject *subject = &full->inquiry->subjects[k];
    const struct ug_errors *paths = full->inquiry->result->outputs.items[k].paths;
    const struct ug_run_facts *facts = &full->small->checked[UG_PORT]->run.facts;
    if (!facts->floats)
        return 0;
    double relative = fmax(paths[UG_PATH_GPU].max_norm, paths[UG_PATH_CPU].max_norm);
    relative = fmax(relative, ug_ulp(ug_is_float(subject->type) ? subject->type : UG_FLOAT, 0.5));
    double limit =
        GROSS_FACTOR * growth_of(full) * relative + fmax(0, subject->check->budget.method);
    return limit * subject->stick.scale + !ug_is_float(subject->type);
}

/* `witness` is another run of the port: where it differs from `got` too, the element is unstable.
 */
static struct ug_gap find_gross(const struct full *full, size_t k, const struct ug_array *got,
                                const struct ug_array *witness, const uint8_t *among)
{
    const struct ug_subject *subject = &full->inquiry->subjects[k];
    double limit = gross_limit(full, k), unstable = 0;
    struct ug_gap gross = {.output = k};
    for (size_t i = 0; witness && i < subject->count; i++)
        if (ug_is_compared(subject, i) && (!among || among[i]))
            unstable = fmax(unstable, ug_distance(got, witness, i));
    for (size_t i = 0; i < subject->count; i++) {
        double distance = ug_is_compared(subject, i) && (!among || among[i])
                              ? ug_distance(got, subject->stick.want, i)
                              : 0;
        if (distance > limit + GROSS_FACTOR * unstable &&
            distance > ug_allowed_error(&subject->stick, i) && !gross.count++)
            gross.index = i;
    }
    return gross;
}

static bool is_conclusive(const struct full *full, const struct ug_gap *gross)
{
    size_t count = full->inquiry->subjects[gross->output].count;
    bool floats = full->small->checked[UG_PORT]->run.facts.floats;
    return gross->count >= (floats ? UG_MIN(FEWEST_GROSS, count) : 1) && gross->count > 0;
}

static struct ug_finding *report(const struct full *full, enum ug_cause cause, size_t k, size_t i,
                                 const struct ug_array *got, const struct ug_array *want,
                                 const char *message)
{
    struct ug_inquiry *inquiry = full->inquiry;
    struct ug_finding *finding =
        UG_FIND(inquiry, cause, ug_launch_place(full->small), "%s", message);
    ug_name_element(inquiry, finding, k, i);
    UG_NOTE(inquiry, finding, "values", UG_NOWHERE, "%s is %s, against %s",
            ug_element_name(inquiry, k, i), ug_value_text(&inquiry->arena, got, i),
            ug_value_text(&inquiry->arena, want, i));
    finding->hint = "look for an index that overflows, or a limit that only this size reaches; a "
                    "`small` size that shows it would name the line";
    return finding;
}

static void report_gross(const struct full *full, const struct ug_gap *gross,
                         const struct ug_array *got)
{
    const struct ug_subject *subject = &full->inquiry->subjects[gross->output];
    report(full, ug_is_unwritten(got, gross->index) ? UG_CAUSE_UNWRITTEN : UG_CAUSE_LOGIC,
           gross->output, gross->index, got, subject->stick.want,
           UG_TEXT(full->inquiry,
                   "at full size %zu element%s of %s differ from the original's by far "
                   "more than rounding could make",
                   gross->count, gross->count == 1 ? "" : "s", subject->check->name));
}

static void nudge_values(char *bytes, size_t count, size_t stride, enum ug_type type)
{
    for (size_t i = 0; ug_is_float(type) && i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, bytes + i * stride, ug_types[type].size);
        double value = ug_decode(type, bits);
        if (isfinite(value) && value != rint(value))
            bytes[i * stride] ^= 1;
    }
}

/* Chaos magnifies a last bit of the input as much as it does a rounding. The original has run, so
 * the inputs can be changed where they lie. */
static bool run_nudged(struct full *full)
{
    struct ug_inquiry *inquiry = full->inquiry;
    if (full->nudged || !full->small->checked[UG_PORT]->run.facts.floats)
        return true;
    struct ug_job *job = &inquiry->spec->jobs[UG_PORT];
    UG_EACH (param, job->params)
        nudge_values((char *)&param->bits, 1, 0, param->type);
    UG_EACH (buffer, job->buffers) {
        if (!buffer->bytes)
            continue;
        char *bytes = ug_copy(&inquiry->arena, buffer->bytes, buffer->count * buffer->element_size);
        buffer->bytes = bytes;
        if (!buffer->fields.count)
            nudge_values(bytes, buffer->count, buffer->element_size, buffer->type);
        UG_EACH (field, buffer->fields)
            nudge_values(bytes + field->offset, buffer->count, buffer->element_size, field->type);
    }
    struct ug_native *native = ug_native(inquiry, UG_PORT, 1);
    ug_run_task(ug_native_task(native));
    full->nudged = native->ran && native->run.finished ? native->run.outputs : NULL;
    return ug_native_ran(inquiry, native);
}

/* Against the exact run of the sampled blocks. */
static bool fits_on_sample(const struct full *full, size_t k, const struct ug_array *got,
                           struct ug_errors *errors)
{
    const struct ug_subject *subject = &full->inquiry->subjects[k];
    struct ug_yardstick stick =
        ug_yardstick(&full->sample.exact->run.outputs[k], full->sample.written[k],
                     subject->check->budget, subject->type);
    stick.scale = fmax(stick.scale, subject->stick.scale);
    *errors = ug_measure(&full->inquiry->arena, &stick, got, NULL);
    return !ug_too_many_over(&stick, errors->over_budget);
}

static bool judge_sample(const struct full *full, size_t k)
{
    struct ug_inquiry *inquiry = full->inquiry;
    const struct ug_array *exact = &full->sample.exact->run.outputs[k];
    const struct ug_array *emulated = &full->sample.checked->run.outputs[k];
    struct ug_gap gross = {0};
    if (inquiry->subjects[k].stick.want)
        gross = find_gross(full, k, exact, emulated, full->sample.written[k]);
    if (is_conclusive(full, &gross)) {
        report_gross(full, &gross, exact);
        return false;
    }
    const struct ug_array *got = inquiry->gpu ? &inquiry->gpu[k] : emulated;
    struct ug_errors errors, modelled;
    if (fits_on_sample(full, k, got, &errors))
        return true;
    fits_on_sample(full, k, emulated, &modelled);
    bool explained = errors.max_ulp <= GROSS_FACTOR * fmax(1, modelled.max_ulp) ||
                     errors.max_abs <= GROSS_FACTOR * modelled.max_abs;
    report(
        full, explained ? UG_CAUSE_ROUNDING : UG_CAUSE_REFERENCE, k, errors.worst.items[0].index,
        got, exact,
        UG_TEXT(inquiry, "at full size %zu of %zu sampled elements of %s are over budget, %s",
                errors.over_budget, errors.compared, inquiry->subjects[k].check->name,
                explained ? "by the port's own rounding" : "and further than their emulation is"))
        ->hint = "errors grow with the size: a larger `small` would name the lines to blame";
    return false;
}

/* Two results that are each within budget of the truth may be twice that apart. */
static struct ug_yardstick doubled(const struct ug_subject *subject)
{
    struct ug_yardstick stick = subject->stick;
    if (ug_is_float(subject->type) &&
        ug_types[stick.want->type].precision <= ug_types[subject->type].precision) {
        stick.budget.ulp *= 2;
        stick.budget.rel *= 2;
        stick.budget.abs *= 2;
        stick.budget.norm *= 2;
    }
    return stick;
}

static bool judge_whole(struct full *full, size_t k)
{
    struct ug_inquiry *inquiry = full->inquiry;
    const struct ug_subject *subject = &inquiry->subjects[k];
    const struct ug_array *got = &inquiry->gpu[k];
    const char *name = subject->check->name,
               *other = subject->check->golden ? "golden array" : "native original";
    struct ug_yardstick stick = doubled(subject);
    struct ug_errors errors = ug_measure(&inquiry->arena, &stick, got, NULL), on_sample;
    ug_remark(inquiry,
              "at full size all %zu elements of %s were compared with the %s: the GPU is at "
              "most %.3g ULP (%.2g) from it",
              errors.compared, name, other, errors.max_ulp, errors.max_abs);
    if (!ug_too_many_over(&stick, errors.over_budget))
        return true;
    struct ug_gap gross = find_gross(full, k, got, NULL, NULL);
    if (gross.count && !run_nudged(full))
        return false;
    struct ug_gap stable = find_gross(full, k, got, full->nudged ? &full->nudged[k] : NULL, NULL);
    if (gross.count && ug_is_unwritten(got, gross.index))
        report_gross(full, &gross, got);
    else if (is_conclusive(full, &stable) && !full->small->subjects[k].follows_order)
        report_gross(full, &stable, got);
    else if (!gross.count && full->sample.exact && !fits_on_sample(full, k, stick.want, &on_sample))
        ug_remark(inquiry,
                  "that is over the budget, but on the sampled blocks it is the %s that errs",
                  other);
    else if (gross.count || !ug_decided(inquiry))
        report(full, UG_CAUSE_REFERENCE, k, errors.worst.items[0].index, got, stick.want,
               UG_TEXT(inquiry,
                       "at full size %zu elements of %s are over budget against the %s, and "
                       "either side's rounding could be the cause",
                       errors.over_budget, name, other))
            ->hint = "a `small` size that shows it would settle it, as would an original in double";
    return true;
}

/* The original gets most of the time that is left; without it the check covers less, and says so.
 */
static bool find_full_reference(struct ug_inquiry *inquiry)
{
    struct ug_native *host =
        inquiry->spec->has_original ? ug_native(inquiry, UG_ORIGINAL, 1) : NULL;
    if (host)
        host->deadline.at -= 0.2 * ug_seconds_left(inquiry);
    ug_run_task(ug_native_task(host));
    if (!ug_native_ran(inquiry, host))
        return false;
    if (host && !host->run.finished)
        UG_WARN(inquiry, UG_CAUSE_COVERAGE, inquiry->spec->code[UG_ORIGINAL].run_place,
                "nothing was compared with the original at full size, since it did not finish: %s",
                host->run.message);
    for (size_t k = 0; k < inquiry->subject_count; k++) {
        struct ug_subject *subject = &inquiry->subjects[k];
        if (subject->check->golden)
            ug_set_reference(subject, ug_golden_of(inquiry, subject));
        else if (host && host->run.finished)
            ug_set_reference(subject, &host->run.outputs[k]);
    }
    return true;
}

bool ug_judge_full_size(struct ug_inquiry *inquiry, const struct ug_inquiry *small)
{
    struct full full = {inquiry, small, .earlier_findings = inquiry->result->findings.count};
    inquiry->matched = small->matched;
    if (!ug_sample_blocks(inquiry, &full.sample))
        return false;
    if (has_new_finding(&full))
        return true;
    if (!inquiry->device)
        UG_WARN(inquiry, UG_CAUSE_COVERAGE, UG_NOWHERE,
                "with no GPU, the full size was not run whole");
    if (!inquiry->device && !full.sample.exact)
        return true;
    if (!find_full_reference(inquiry))
        return false;
    struct ug_repeats repeats = {inquiry, .may_vary = small->checked[UG_PORT]->run.facts.atomics ||
                                                      ug_has_finding(inquiry, UG_CAUSE_RACE)};
    if (inquiry->device &&
        (!ug_start_repeats(&repeats) || (inquiry->gpu && !ug_finish_repeats(&repeats, false))))
        return false;
    for (size_t k = 0; k < inquiry->subject_count && !has_new_finding(&full); k++) {
        if (full.sample.exact && !judge_sample(&full, k) && !inquiry->gpu)
            continue;
        if (inquiry->gpu && inquiry->subjects[k].stick.want && !judge_whole(&full, k))
            return false;
    }
    return true;
}
