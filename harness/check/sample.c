#include "harness/check/sample.h"

#include <inttypes.h>

#include "harness/check/gap.h"
#include "harness/check/trial.h"

enum { FEWEST_BLOCKS = 4, MOST_BLOCKS = 64, AFFORDABLE_STEPS = 1 << 18 };

static struct ug_trial *run_sample(struct ug_inquiry *inquiry, struct ug_trial *trial,
                                   uint64_t blocks)
{
    trial->options.block_sample = blocks;
    trial->options.deadline.at -= ug_seconds_left(inquiry) * 0.8;
    UG_RUN(inquiry, trial);
    return trial;
}

static struct ug_trial *checked_sample(struct ug_inquiry *inquiry, uint64_t blocks)
{
    return run_sample(inquiry, ug_trial(inquiry, UG_PORT, (struct ug_run_options){.check = true}),
                      blocks);
}

/* Once blocks were skipped, later code reads what they never wrote, and only its launches can be
 * judged. */
static bool take_faults(struct ug_inquiry *inquiry, const struct ug_run *run)
{
    size_t earlier = inquiry->result->findings.count;
    bool whole = run->facts.blocks_run == run->facts.blocks;
    UG_EACH (finding, run->findings)
        if (whole || finding->cause == UG_CAUSE_LAUNCH ||
            (run->facts.launches == 1 && finding->kernel && !run->facts.atomics &&
             finding->cause != UG_CAUSE_HANG))
            ug_take_findings(inquiry, &inquiry->result->findings,
                             &(struct ug_findings){finding, 1});
    return inquiry->result->findings.count > earlier;
}

/* `run` may swap pointers, so the output's memory may have started as any buffer of its size. */
static bool is_as_it_started(const struct ug_inquiry *inquiry, size_t k, const struct ug_array *got,
                             size_t i)
{
    const struct ug_job *job = &inquiry->spec->jobs[UG_PORT];
    const struct ug_view *view = &job->outputs.items[k];
    const struct ug_buffer *own = &job->buffers.items[view->buffer];
    uint64_t bits = ug_array_bits(got, i);
    UG_EACH (buffer, job->buffers)
        if (buffer->bytes && buffer->count == own->count &&
            buffer->element_size == own->element_size &&
            memcmp((const char *)buffer->bytes + view->offset + i * view->stride, &bits,
                   ug_types[view->type].size) == 0)
            return true;
    return false;
}

static bool was_written(const struct ug_inquiry *inquiry, size_t k, const struct ug_array *got,
                        size_t i)
{
    return !ug_is_unwritten(got, i) && ug_is_compared(&inquiry->subjects[k], i) &&
           ug_array_bits(got, i) != 0 && !is_as_it_started(inquiry, k, got, i);
}

/* What the first and last blocks write must not change when others run beside them. */
static bool are_independent(const struct ug_inquiry *inquiry, const struct ug_run *few,
                            const struct ug_run *more)
{
    if (!few->outputs || !more->outputs || more->facts.launches != 1 || more->facts.atomics ||
        more->findings.count)
        return false;
    for (size_t k = 0; k < inquiry->subject_count; k++) {
        if (inquiry->subjects[k].check->unordered)
            return false;
        for (size_t i = 0; i < inquiry->subjects[k].count; i++)
            if (ug_array_bits(&few->outputs[k], i) != ug_array_bits(&more->outputs[k], i) &&
                was_written(inquiry, k, &few->outputs[k], i))
                return false;
    }
    return true;
}

static void mark_written(struct ug_inquiry *inquiry, struct ug_sample *sample)
{
    sample->written = UG_NEW(&inquiry->arena, const uint8_t *, inquiry->subject_count);
    for (size_t k = 0; k < inquiry->subject_count; k++) {
        uint8_t *written = ug_alloc(&inquiry->arena, inquiry->subjects[k].count);
        for (size_t i = 0; i < inquiry->subjects[k].count; i++) {
            written[i] = was_written(inquiry, k, &sample->checked->run.outputs[k], i);
            sample->elements += written[i];
        }
        sample->written[k] = written;
    }
}

/* A sample that outlasts its share of the time is given up; any other failure is the case's. */
static bool give_up(struct ug_inquiry *inquiry, const struct ug_trial *trial)
{
    if (trial->error.cause != UG_CAUSE_LIMIT || ug_deadline_passed(inquiry->deadline))
        return ug_trial_ran(inquiry, trial);
    ug_remark(inquiry, "no block was emulated at full size: %s", trial->error.message);
    return true;
}

bool ug_sample_blocks(struct ug_inquiry *inquiry, struct ug_sample *sample)
{
    *sample = (struct ug_sample){0};
    struct ug_trial *few = checked_sample(inquiry, 2);
    if (!few->ran)
        return give_up(inquiry, few);
    const struct ug_run_facts *facts = &few->run.facts;
    if (take_faults(inquiry, &few->run))
        return true;
    uint64_t blocks =
        UG_MAX(FEWEST_BLOCKS, UG_MIN(MOST_BLOCKS, 2 * AFFORDABLE_STEPS / (facts->steps + 1)));
    struct ug_trial *more = facts->launches == 1 ? checked_sample(inquiry, blocks) : few;
    if (!more->ran)
        return give_up(inquiry, more);
    if (take_faults(inquiry, &more->run))
        return true;
    if (!are_independent(inquiry, &few->run, &more->run)) {
        ug_remark(inquiry, "at full size the launches were checked against the limits, but no "
                           "block's results, since the blocks are not independent");
        return true;
    }
    ug_discard(few);
    struct ug_trial *exact =
        !more->run.facts.floats
            ? more
            : run_sample(inquiry, ug_exact_trial(inquiry, UG_PORT, UG_FIRST_PRECISION), blocks);
    if (!exact->ran)
        return give_up(inquiry, exact);
    if (!exact->run.outputs)
        return true;
    *sample = (struct ug_sample){more, exact};
    mark_written(inquiry, sample);
    ug_remark(inquiry,
              "at full size %" PRIu64 " of %" PRIu64 " blocks, the first and last among them, "
              "were run under the checkers and in exact arithmetic: %zu output elements",
              more->run.facts.blocks_run, more->run.facts.blocks, sample->elements);
    return true;
}
