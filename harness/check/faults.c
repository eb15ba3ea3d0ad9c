/* harness/check/faults.c: the port as written, under the checkers and then as it ships. */
#include "harness/check/estimate.h"
#include "harness/check/steps.h"
#include "harness/check/trial.h"

static void take_all(struct ug_inquiry *inquiry, const struct ug_trial *trial)
{
    ug_take_findings(inquiry, &inquiry->result->findings, &trial->run.findings);
    ug_take_findings(inquiry, &inquiry->result->warnings, &trial->run.warnings);
}

/* The optimiser may emit what the executor lacks, where the source itself needs nothing unusual. */
static bool emulate(struct ug_inquiry *inquiry)
{
    struct ug_trial *emulated =
        ug_trial(inquiry, UG_PORT, (struct ug_run_options){.shipping = true});
    inquiry->emulated = emulated;
    if (UG_RUN(inquiry, emulated)) {
        if (!ug_decided(inquiry))
            ug_take_findings(inquiry, &inquiry->result->findings, &emulated->run.findings);
        return true;
    }
    if (emulated->error.cause != UG_CAUSE_UNSUPPORTED)
        return false;
    UG_WARN(inquiry, UG_CAUSE_COVERAGE, ug_error_place(&emulated->error),
            "the optimised build could not be emulated, so the unoptimised one stands in for it "
            "and the stack was not judged: %s",
            emulated->error.message);
    inquiry->emulated = inquiry->checked[UG_PORT];
    return true;
}

bool ug_find_faults(struct ug_inquiry *inquiry)
{
    if (!ug_check_unless_too_long(inquiry))
        return false;
    struct ug_trial *checked = inquiry->checked[UG_PORT];
    take_all(inquiry, checked);
    if (ug_outputs_of(checked) && !emulate(inquiry))
        return false;
    if (ug_outputs_of(inquiry->emulated) || ug_decided(inquiry))
        return true;
    const struct ug_findings *findings = &inquiry->result->findings;
    return ug_fail(inquiry->error, UG_CAUSE_CASE,
                   findings->count ? findings->items[0].place : UG_NOWHERE,
                   "the case allows a fault that ends the run, so there is nothing to compare");
}

bool ug_judge_launches(struct ug_inquiry *inquiry)
{
    if (!inquiry->spec->lift)
        return true;
    struct ug_trial *trial = ug_trial(inquiry, UG_PORT, (struct ug_run_options){.block_sample = 2});
    if (!UG_RUN(inquiry, trial))
        return false;
    UG_EACH (finding, trial->run.findings)
        if (finding->cause == UG_CAUSE_LAUNCH)
            ug_finding_copy(&inquiry->result->arena, &inquiry->result->findings, finding);
    return true;
}
