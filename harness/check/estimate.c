#include "harness/check/estimate.h"

#include <math.h>

#include "harness/check/trial.h"

static const double patience_seconds = 3;
/* The time of a whole check over that of its checked run, at the least. */
static const double cost_with_floats = 8, cost_without = 1.5;

static struct ug_trial *run_briefly(struct ug_inquiry *inquiry, uint64_t block_sample)
{
    struct ug_trial *trial = ug_trial(
        inquiry, UG_PORT, (struct ug_run_options){.check = true, .block_sample = block_sample});
    trial->options.deadline.at = fmin(inquiry->deadline.at, ug_now() + patience_seconds);
    UG_RUN(inquiry, trial);
    return trial;
}

static bool ran_out_of_patience(const struct ug_inquiry *inquiry, const struct ug_trial *trial)
{
    return !trial->ran && trial->error.cause == UG_CAUSE_LIMIT &&
           ug_deadline_passed(trial->options.deadline) && !ug_deadline_passed(inquiry->deadline);
}

/* Zeros if even the sample is too long. */
static struct ug_run_facts facts_of_sample(struct ug_inquiry *inquiry, uint64_t blocks)
{
    struct ug_trial *sample = run_briefly(inquiry, blocks);
    struct ug_run_facts facts = sample->ran ? sample->run.facts : (struct ug_run_facts){0};
    ug_discard(sample);
    return facts;
}

/* The stopped run gives the speed. Two samples give the steps of a block, apart from those of the
 * host code. 0 if unknown. */
static double estimate_seconds(struct ug_inquiry *inquiry, const struct ug_trial *stopped)
{
    if (stopped->run.facts.blocks <= 3 * stopped->run.facts.launches)
        return 0;
    const struct ug_run_facts few = facts_of_sample(inquiry, 2);
    if (few.blocks_run == few.blocks || !stopped->run.facts.steps)
        return 0;
    const struct ug_run_facts more = facts_of_sample(inquiry, 3);
    if (more.blocks_run <= few.blocks_run || more.steps <= few.steps)
        return 0;
    double each = (double)(more.steps - few.steps) / (double)(more.blocks_run - few.blocks_run);
    return stopped->seconds * each * (double)more.blocks / (double)stopped->run.facts.steps *
           (more.floats ? cost_with_floats : cost_without);
}

static bool refuse(struct ug_inquiry *inquiry, double seconds)
{
    const struct ug_case *spec = inquiry->spec;
    bool hours = seconds > 7200;
    return ug_fail(inquiry->error, UG_CAUSE_LIMIT, (struct ug_place){spec->path},
                   "checking this size would take about %.0f %s or more, and the timeout is %g s; "
                   "%s, or raise `timeout`",
                   ceil(seconds / (hours ? 3600 : 60)), hours ? "hours" : "min", spec->timeout,
                   spec->has_small ? "choose smaller params under `small`"
                                   : "add `small: {...}` with smaller params, at which logic and "
                                     "races are judged while the GPU runs the full size");
}

bool ug_check_unless_too_long(struct ug_inquiry *inquiry)
{
    struct ug_trial *trial = run_briefly(inquiry, 0);
    if (ran_out_of_patience(inquiry, trial)) {
        double seconds = estimate_seconds(inquiry, trial);
        if (seconds > 2 * ug_seconds_left(inquiry))
            return refuse(inquiry, seconds);
        ug_discard(trial);
        trial = ug_trial(inquiry, UG_PORT, (struct ug_run_options){.check = true});
        UG_RUN(inquiry, trial);
    }
    inquiry->checked[UG_PORT] = trial;
    return ug_trial_ran(inquiry, trial);
}
