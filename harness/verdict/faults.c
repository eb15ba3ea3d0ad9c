/* harness/verdict/faults.c: the port as written, under the checkers and then as it ships. */
#include "harness/verdict/findings.h"
#include "harness/verdict/requests.h"
#include "harness/verdict/rules.h"

void ug_rule_checked_fault(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    const struct ug_trial *checked =
        ug_ask(given, ruling,
               ug_run_of(given, "checked", UG_PORT, 0, (struct ug_run_options){.check = true}));
    if (!checked)
        return;
    ruling->known.checked[UG_PORT] = checked;
    ug_take_new(ruling->texts, &ruling->findings, given->findings, checked->run.findings);
    ug_take_new(ruling->texts, &ruling->warnings, given->warnings, checked->run.warnings);
    if (ruling->findings.count && ug_is_kernels_access(ruling->findings.items))
        ruling->lead = UG_LEAD_ACCESS;
}

/* The optimiser may emit what the executor lacks, where the source itself needs nothing unusual. */
void ug_rule_emulated_fault(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    const struct ug_trial *emulated = ug_attempt(
        given, ruling,
        ug_run_of(given, "emulated", UG_PORT, 0, (struct ug_run_options){.shipping = true}));
    if (!emulated)
        return;
    ruling->known.emulated = emulated;
    if (emulated->error && emulated->error->cause == UG_CAUSE_UNSUPPORTED) {
        UG_WARN(ruling, UG_CAUSE_COVERAGE, ug_error_place(emulated->error),
                "the optimised build could not be emulated, so the unoptimised one stands in for "
                "it and the stack was not judged: %s",
                emulated->error->message);
        ruling->known.emulated = given->known.checked[UG_PORT];
    } else if (emulated->error) {
        ruling->error = *emulated->error;
    } else if (!ug_decide(given->subject, &given->findings)) {
        ug_take_new(ruling->texts, &ruling->findings, given->findings, emulated->run.findings);
    }
}

void ug_rule_allowed_fault_ends_run(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    if (!ug_outputs_of(given->known.emulated))
        ug_error_set(&ruling->error, UG_CAUSE_CASE,
                     given->findings.count ? given->findings.items[0].place : UG_NOWHERE,
                     "the case allows a fault that ends the run, so there is nothing to compare");
}

void ug_rule_launch_limits(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    struct ug_request request =
        ug_run_of(given, "launches", UG_PORT, 0, (struct ug_run_options){.block_sample = 2});
    const struct ug_trial *trial = given->subject->lift ? ug_ask(given, ruling, request) : NULL;
    if (!trial)
        return;
    UG_EACH (finding, trial->run.findings)
        if (finding->cause == UG_CAUSE_LAUNCH)
            ug_finding_copy(ruling->texts, &ruling->findings, finding);
}
