#include "harness/check/original.h"

#include "harness/check/envelope.h"
#include "harness/check/gap.h"
#include "harness/check/trial.h"

bool ug_check_original(struct ug_inquiry *inquiry)
{
    if (inquiry->checked[UG_ORIGINAL])
        return true;
    struct ug_trial *checked =
        ug_trial(inquiry, UG_ORIGINAL, (struct ug_run_options){.check = true});
    if (!UG_RUN(inquiry, checked))
        return false;
    inquiry->checked[UG_ORIGINAL] = checked;
    ug_share_unwritten(inquiry, inquiry->exact[UG_ORIGINAL]);
    return true;
}

static void report_fault(struct ug_inquiry *inquiry, const struct ug_finding *fault)
{
    struct ug_finding *finding =
        ug_finding_copy(&inquiry->result->arena, &inquiry->result->findings, fault);
    finding->cause = UG_CAUSE_REFERENCE;
    finding->message = UG_TEXT(inquiry, "the original has a fault of its own (%s): %s",
                               ug_cause_name(fault->cause), fault->message);
    finding->hint = "mending the original, or the sizes and fills that the case gives it, would "
                    "settle it";
}

static void report_crash(struct ug_inquiry *inquiry)
{
    UG_FIND(inquiry, UG_CAUSE_REFERENCE, inquiry->spec->code[UG_ORIGINAL].run_place,
            "the original did not finish when it was compiled and run natively: %s",
            inquiry->host->run.message)
        ->hint = "a native run that ends would settle it; large local arrays and exit() are the "
                 "usual causes";
}

static void report_mismatch(struct ug_inquiry *inquiry, const struct ug_gap *outside)
{
    size_t k = outside->output, i = outside->index;
    struct ug_finding *finding =
        UG_FIND(inquiry, UG_CAUSE_REFERENCE, inquiry->spec->code[UG_ORIGINAL].run_place,
                "the lifted original does not reproduce the native one, so it is no reference");
    ug_name_element(inquiry, finding, k, i);
    UG_NOTE(inquiry, finding, "values", UG_NOWHERE, "%s is %.9g natively and %.9g when lifted",
            ug_element_name(inquiry, k, i), ug_array_at(&inquiry->cpu[k], i),
            ug_array_at(&inquiry->checked[UG_ORIGINAL]->run.outputs[k], i));
    finding->hint = "look for code that depends on the compiler (#ifdef, undefined behaviour, the "
                    "clock); without it, or with a `golden` array, the case can be decided";
}

bool ug_guard_original(struct ug_inquiry *inquiry, bool in_doubt)
{
    const struct ug_trial *exact = inquiry->exact[UG_ORIGINAL];
    if (!exact || (!in_doubt && ug_outputs_fit(inquiry, inquiry->cpu)))
        return true;
    if (!ug_check_original(inquiry))
        return false;
    const struct ug_run *lifted = &inquiry->checked[UG_ORIGINAL]->run;
    if (lifted->findings.count)
        report_fault(inquiry, lifted->findings.items);
    else if (!inquiry->cpu)
        report_crash(inquiry);
    if (ug_decided(inquiry) || !inquiry->cpu || !lifted->outputs || !ug_outputs_of(exact) ||
        ug_same_outputs(inquiry, inquiry->cpu, lifted->outputs))
        return true;
    struct ug_gap outside;
    if (!ug_find_outside(ug_envelope(inquiry, UG_ORIGINAL), inquiry->cpu, &outside))
        return false;
    if (outside.count)
        report_mismatch(inquiry, &outside);
    return true;
}
