/* harness/check/unlifted.c: `lift: false`, the GPU against the native original by budget alone. */
#include "harness/check/arrays.h"
#include "harness/check/gap.h"
#include "harness/check/golden.h"
#include "harness/check/repeats.h"
#include "harness/check/steps.h"
#include "harness/check/trial.h"

static void judge_budget(struct ug_inquiry *inquiry, size_t k)
{
    const struct ug_subject *subject = &inquiry->subjects[k];
    struct ug_errors errors = ug_measure(&inquiry->arena, &subject->stick, &inquiry->gpu[k], NULL);
    if (!ug_too_many_over(&subject->stick, errors.over_budget))
        return;
    const struct ug_element *worst = errors.worst.items;
    struct ug_finding *finding =
        UG_FIND(inquiry, UG_CAUSE_REFERENCE, subject->check->place,
                "%zu of %zu elements of %s are over budget, and without lifting drift cannot be "
                "told from a bug",
                errors.over_budget, errors.compared, subject->check->name);
    ug_name_element(inquiry, finding, k, worst->index);
    UG_NOTE(inquiry, finding, "worst", UG_NOWHERE, "%s is %s on the GPU, and should be %s",
            ug_element_name(inquiry, k, worst->index), worst->got, worst->want);
    finding->hint = "a case for the kernels that can be lifted would settle it for them";
}

bool ug_judge_unlifted(struct ug_inquiry *inquiry)
{
    struct ug_native *host =
        inquiry->spec->has_original ? ug_native(inquiry, UG_ORIGINAL, 1) : NULL;
    ug_run_task(ug_native_task(host));
    if (!ug_native_ran(inquiry, host))
        return false;
    if (host && !host->run.finished)
        return ug_fail(inquiry->error, UG_CAUSE_CASE, inquiry->spec->code[UG_ORIGINAL].run_place,
                       "the original did not finish: %s", host->run.message);
    for (size_t k = 0; k < inquiry->subject_count; k++) {
        struct ug_subject *subject = &inquiry->subjects[k];
        ug_set_reference(subject, subject->check->golden || !host ? ug_golden_of(inquiry, subject)
                                                                  : &host->run.outputs[k]);
    }
    ug_remark(inquiry,
              "logic and races were not examined (lift: false), and errors are measured "
              "from the %s, which has its own",
              host ? "native original" : "golden array");
    struct ug_repeats repeats = {inquiry, .may_vary = true};
    if (!ug_start_repeats(&repeats))
        return false;
    if (!inquiry->gpu)
        return true;
    if (!ug_finish_repeats(&repeats, !ug_outputs_fit(inquiry, inquiry->gpu)))
        return false;
    for (size_t k = 0; k < inquiry->subject_count; k++)
        judge_budget(inquiry, k);
    return true;
}
