#include "harness/check/repeats.h"

#include <assert.h>

#include "harness/check/arrays.h"
#include "harness/check/envelope.h"
#include "harness/check/translate.h"
#include "harness/check/trial.h"

enum { BATCH_BYTES = 1 << 28, MOST_LISTED = 20, GRACE_SECONDS = 120 };

static int wanted(const struct ug_inquiry *inquiry)
{
    bool can_differ = inquiry->device || inquiry->options->intercept;
    return can_differ ? UG_MAX(inquiry->options->repeat, 1) : 1;
}

static int batch_size(const struct ug_inquiry *inquiry)
{
    size_t bytes = 1;
    for (size_t k = 0; k < inquiry->subject_count; k++)
        bytes += inquiry->subjects[k].count * ug_types[inquiry->subjects[k].type].size;
    return (int)UG_MAX(UG_VOTERS, BATCH_BYTES / bytes);
}

static void copy_emulated(struct ug_inquiry *inquiry, struct ug_native *batch)
{
    assert(inquiry->emulated);
    size_t count = inquiry->subject_count;
    struct ug_array *outputs = inquiry->emulated->run.outputs;
    batch->ran = true;
    batch->run = (struct ug_native_run){.finished = batch->options.repeat, .outputs = outputs};
    if (!inquiry->options->intercept)
        return;
    batch->run.outputs = UG_NEW(&batch->arena, struct ug_array, count * batch->run.finished);
    for (size_t n = 0; n < count * batch->run.finished; n++)
        batch->run.outputs[n] = ug_array_copy(&batch->arena, &outputs[n % count]);
}

/* `made` grows by fewer than `count` if the device faults. */
static bool run_batch(struct ug_repeats *repeats, int count)
{
    struct ug_inquiry *inquiry = repeats->inquiry;
    const struct ug_check_options *options = inquiry->options;
    struct ug_native *batch = repeats->batch = ug_native(inquiry, UG_PORT, count);
    /* What the executor ran to its end, a GPU runs sooner. */
    if (inquiry->emulated)
        batch->deadline.at =
            fmin(batch->deadline.at,
                 ug_now() + GRACE_SECONDS + count * (1 + 10 * inquiry->emulated->seconds));
    if (inquiry->device)
        ug_run_task(ug_native_task(batch));
    else
        copy_emulated(inquiry, batch);
    if (!ug_native_ran(inquiry, batch))
        return false;
    if (inquiry->device) {
        inquiry->result->device = "gpu";
        inquiry->result->device_name = UG_TEXT(inquiry, "%s", inquiry->device->name);
        inquiry->result->driver = UG_TEXT(inquiry, "%s", inquiry->device->driver);
    }
    repeats->batch_start = repeats->made;
    for (int n = 0; n < batch->run.finished; n++, repeats->made++) {
        struct ug_array *outputs = &batch->run.outputs[n * inquiry->subject_count];
        if (options->intercept)
            options->intercept(options->context, repeats->made, outputs, inquiry->subject_count);
        if (repeats->made < UG_VOTERS)
            repeats->first[repeats->made] = outputs;
    }
    if (batch->run.end != UG_NATIVE_FINISHED)
        ug_translate_fault(inquiry, &batch->run, repeats->made);
    return true;
}

bool ug_start_repeats(struct ug_repeats *repeats)
{
    struct ug_inquiry *inquiry = repeats->inquiry;
    if (!run_batch(repeats, UG_MIN(wanted(inquiry), batch_size(inquiry))))
        return false;
    inquiry->gpu = repeats->made ? repeats->first[0] : inquiry->gpu;
    return true;
}

static const struct ug_array *majority(struct ug_repeats *repeats)
{
    struct ug_inquiry *inquiry = repeats->inquiry;
    if (repeats->made < UG_VOTERS)
        return repeats->first[0];
    struct ug_array *usual = UG_NEW(&inquiry->arena, struct ug_array, inquiry->subject_count);
    for (size_t k = 0; k < inquiry->subject_count; k++) {
        usual[k] = ug_array_copy(&inquiry->arena, &repeats->first[0][k]);
        size_t size = ug_types[usual[k].type].size;
        for (size_t i = 0; i < usual[k].count; i++) {
            uint64_t bits = ug_array_bits(&repeats->first[1][k], i);
            /* Where atomics make all three differ, the one that rounding explains is usual. */
            if (bits == ug_array_bits(&repeats->first[2][k], i) ||
                (repeats->may_vary && repeats->envelope &&
                 ug_is_outside(repeats->envelope, k, &usual[k], i)))
                memcpy((char *)usual[k].data + i * size, &bits, size);
        }
    }
    return usual;
}

struct changes {
    struct ug_finding finding; /* gathers the notes */
    size_t elements;
    int runs;
};

static bool has_changed(const struct ug_repeats *repeats, size_t k, const struct ug_array *got,
                        size_t i)
{
    const struct ug_array *usual = &repeats->usual[k];
    const struct ug_subject *subject = &repeats->inquiry->subjects[k];
    if (ug_array_bits(got, i) == ug_array_bits(usual, i) || !ug_is_compared(subject, i) ||
        ug_distance(got, usual, i) == 0)
        return false;
    if (!repeats->may_vary)
        return true;
    if (!repeats->envelope)
        return ug_within_budget(&subject->stick, usual, i) &&
               ug_distance(got, usual, i) > 1e3 * ug_allowed_error(&subject->stick, i);
    return ug_is_outside(repeats->envelope, k, got, i) &&
           !ug_is_outside(repeats->envelope, k, usual, i);
}

static void keep_for_the_table(struct ug_inquiry *inquiry, const struct ug_array *outputs)
{
    struct ug_array *kept = UG_NEW(&inquiry->arena, struct ug_array, inquiry->subject_count);
    for (size_t k = 0; k < inquiry->subject_count; k++)
        kept[k] = ug_array_copy(&inquiry->arena, &outputs[k]);
    inquiry->gpu = kept;
}

static bool compare_run(struct ug_repeats *repeats, int run, const struct ug_array *outputs,
                        struct changes *changes)
{
    struct ug_inquiry *inquiry = repeats->inquiry;
    if (ug_same_outputs(inquiry, outputs, repeats->usual))
        return true;
    struct ug_gap outside;
    if (repeats->may_vary && repeats->envelope &&
        !ug_find_outside(repeats->envelope, outputs, &outside))
        return false;
    size_t earlier = changes->elements;
    for (size_t k = 0; k < inquiry->subject_count; k++)
        for (size_t i = 0; i < outputs[k].count; i++) {
            if (!has_changed(repeats, k, &outputs[k], i) || changes->elements++ >= MOST_LISTED)
                continue;
            if (changes->elements == 1)
                ug_name_element(inquiry, &changes->finding, k, i);
            UG_NOTE(inquiry, &changes->finding, UG_TEXT(inquiry, "run %d", run + 1), UG_NOWHERE,
                    "%s is %s, and usually %s", ug_element_name(inquiry, k, i),
                    ug_value_text(&inquiry->arena, &outputs[k], i),
                    ug_value_text(&inquiry->arena, &repeats->usual[k], i));
        }
    changes->runs += changes->elements > earlier;
    if (repeats->may_vary)
        ug_widen_spread(inquiry, outputs);
    if (!earlier && (changes->elements ||
                     (ug_outputs_fit(inquiry, inquiry->gpu) && !ug_outputs_fit(inquiry, outputs))))
        keep_for_the_table(inquiry, outputs);
    return true;
}

static void report_changes(const struct ug_repeats *repeats, const struct changes *changes)
{
    struct ug_inquiry *inquiry = repeats->inquiry;
    bool examined = inquiry->spec->lift;
    struct ug_finding *finding = UG_FIND(
        inquiry, UG_CAUSE_TRANSIENT, ug_launch_place(inquiry),
        "the same input gave different answers: %zu element%s changed in %d of %d runs, and "
        "%s",
        changes->elements, changes->elements == 1 ? "" : "s", changes->runs, repeats->made,
        examined ? "neither a race nor the order of atomics explains it"
                 : "races were not examined");
    finding->notes = changes->finding.notes;
    finding->buffer = changes->finding.buffer;
    finding->index = changes->finding.index;
    if (changes->elements > MOST_LISTED)
        UG_NOTE(inquiry, finding, "more", UG_NOWHERE, "%zu are not listed",
                changes->elements - MOST_LISTED);
    finding->hint = "try another GPU, and look at this one's clocks, temperature and ECC counts; "
                    "streams that lack a synchronisation would also do this";
}

static bool has_faulted(const struct ug_repeats *repeats)
{
    return repeats->batch->run.end != UG_NATIVE_FINISHED;
}

bool ug_finish_repeats(struct ug_repeats *repeats, bool suspicious)
{
    struct ug_inquiry *inquiry = repeats->inquiry;
    suspicious |=
        repeats->made == 2 && !ug_same_outputs(inquiry, repeats->first[0], repeats->first[1]);
    suspicious &= inquiry->device || inquiry->options->intercept;
    if (suspicious && repeats->made < UG_VOTERS && !has_faulted(repeats) &&
        !run_batch(repeats, UG_VOTERS - repeats->made))
        return false;
    repeats->usual = majority(repeats);
    struct changes changes = {0};
    for (int run = 0; run < repeats->made || (run < wanted(inquiry) && !has_faulted(repeats));
         run++) {
        if (run == repeats->made) {
            if (repeats->batch_start >= UG_VOTERS)
                ug_arena_free(&repeats->batch->arena);
            if (!run_batch(repeats, UG_MIN(wanted(inquiry) - run, batch_size(inquiry))))
                return false;
            if (run == repeats->made)
                break;
        }
        size_t at = (size_t)(run - repeats->batch_start) * inquiry->subject_count;
        if (!compare_run(repeats, run,
                         run < UG_VOTERS ? repeats->first[run] : &repeats->batch->run.outputs[at],
                         &changes))
            return false;
    }
    if (changes.elements)
        report_changes(repeats, &changes);
    else if (inquiry->options->repeat > 1 && repeats->made > 1)
        ug_remark(inquiry, "%d runs%s showed no transient fault", repeats->made,
                  inquiry->options->load ? " under load" : "");
    return true;
}
