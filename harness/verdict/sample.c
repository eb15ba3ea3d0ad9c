#include "harness/verdict/sample.h"

#include <inttypes.h>

#include "harness/measure/thresholds.h"
#include "harness/verdict/findings.h"
#include "harness/verdict/requests.h"
#include "harness/verdict/rules.h"

enum { END_BLOCKS = 2 };

/* A sample that outlasts its share of the time is given up; any other failure is the case's. */
static const struct ug_trial *ask_sample(const struct ug_grounds *given, struct ug_ruling *ruling,
                                         struct ug_request request, uint64_t blocks)
{
    request.options.block_sample = blocks;
    request.time_share = UG_SAMPLE_TIME;
    const struct ug_trial *trial = ug_attempt(given, ruling, request);
    if (!trial || !trial->error)
        return trial;
    if (trial->error->cause != UG_CAUSE_LIMIT || trial->late)
        ruling->error = *trial->error;
    else
        UG_REMARK(ruling, "no block was emulated at full size: %s", trial->error->message);
    return NULL;
}

/* NULL also after a fault. Once blocks were skipped, later code reads what they never wrote, and
 * only its launches can be judged. */
static const struct ug_trial *check_blocks(const struct ug_grounds *given, struct ug_ruling *ruling,
                                           const char *name, uint64_t blocks)
{
    const struct ug_trial *trial = ask_sample(
        given, ruling, ug_run_of(given, name, UG_PORT, 0, (struct ug_run_options){.check = true}),
        blocks);
    if (!trial)
        return NULL;
    const struct ug_run_facts *facts = &trial->run.facts;
    struct ug_findings fresh = {0};
    ug_take_new(ruling->arena, &fresh, given->findings, trial->run.findings);
    UG_EACH (finding, fresh)
        if (facts->blocks_run == facts->blocks || finding->cause == UG_CAUSE_LAUNCH ||
            (facts->launches == 1 && finding->kernel && !facts->atomics &&
             finding->cause != UG_CAUSE_HANG))
            ug_take_new(ruling->texts, &ruling->findings, ruling->findings,
                        (struct ug_findings){finding, 1});
    return ruling->findings.count ? NULL : trial;
}

void ug_rule_end_blocks(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    struct ug_sample sample = {check_blocks(given, ruling, "end blocks", END_BLOCKS)};
    ruling->known.sample = sample.checked ? UG_KEEP(ruling, sample) : NULL;
}

static bool was_written(const struct ug_grounds *given, const struct ug_run *run, size_t k,
                        size_t i)
{
    return run->sampled[k][i] && !ug_is_unwritten(&run->outputs[k], i) &&
           ug_is_compared(&given->known.sides->targets[k], i);
}

/* What the first and last blocks write must not change when others run beside them. */
static bool are_independent(const struct ug_grounds *given, const struct ug_run *few,
                            const struct ug_run *more)
{
    if (!few->outputs || !more->outputs || more->facts.launches != 1 || more->facts.atomics ||
        more->findings.count)
        return false;
    for (size_t k = 0; k < given->known.sides->count; k++) {
        if (given->known.sides->targets[k].check->unordered)
            return false;
        for (size_t i = 0; i < given->known.sides->targets[k].count; i++)
            if (ug_array_bits(&few->outputs[k], i) != ug_array_bits(&more->outputs[k], i) &&
                was_written(given, few, k, i))
                return false;
    }
    return true;
}

void ug_rule_more_blocks(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    const struct ug_trial *few = given->known.sample->checked;
    uint64_t affordable = (uint64_t)END_BLOCKS * UG_AFFORDABLE_STEPS / (few->run.facts.steps + 1);
    uint64_t blocks =
        UG_MAX((uint64_t)UG_FEWEST_BLOCKS, UG_MIN((uint64_t)UG_MOST_BLOCKS, affordable));
    struct ug_sample sample = {
        few->run.facts.launches == 1 ? check_blocks(given, ruling, "more blocks", blocks) : few};
    ruling->known.sample = NULL;
    ug_spend(ruling, few);
    if (sample.checked && are_independent(given, &few->run, &sample.checked->run))
        ruling->known.sample = UG_KEEP(ruling, sample);
    else if (sample.checked)
        UG_REMARK(ruling, "at full size the launches were checked against the limits, but no "
                          "block's results, since the blocks are not independent");
}

void ug_rule_exact_blocks(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    const struct ug_comparison *sides = given->known.sides;
    const struct ug_trial *checked = given->known.sample->checked;
    struct ug_request request = ug_exact_run(given, "exact blocks", UG_PORT, UG_FIRST_PRECISION);
    struct ug_sample sample = {checked, checked,
                               UG_NEW(ruling->arena, const uint8_t *, sides->count)};
    if (checked->run.facts.floats)
        sample.exact = ask_sample(given, ruling, request, checked->request.options.block_sample);
    ruling->known.sample = NULL;
    if (!ug_outputs_of(sample.exact))
        return;
    size_t elements = 0;
    for (size_t k = 0; k < sides->count; k++) {
        uint8_t *written = ug_alloc(ruling->arena, sides->targets[k].count);
        for (size_t i = 0; i < sides->targets[k].count; i++)
            elements += written[i] = was_written(given, &checked->run, k, i);
        sample.written[k] = written;
    }
    sample.stored = sample.written;
    ruling->known.sample = UG_KEEP(ruling, sample);
    UG_REMARK(ruling,
              "at full size %" PRIu64 " of %" PRIu64 " blocks, the first and last among them, "
              "were run under the checkers and in exact arithmetic: %zu output elements",
              checked->run.facts.blocks_run, checked->run.facts.blocks, elements);
}
