#include "harness/check/check.h"

#include "harness/check/steps.h"
#include "harness/check/verdict.h"

static bool judge_lifted(struct ug_inquiry *inquiry)
{
    return ug_find_faults(inquiry) && ug_find_reference(inquiry) && ug_find_unwritten(inquiry) &&
           ug_judge_logic(inquiry) && ug_account_for_uncompared(inquiry) &&
           ug_judge_device(inquiry) && ug_judge_drift(inquiry);
}

static bool judge(struct ug_inquiry *inquiry)
{
    return ug_choose_device(inquiry) && ug_build_sides(inquiry) && ug_prepare_inputs(inquiry) &&
           (inquiry->spec->lift ? judge_lifted(inquiry) : ug_judge_unlifted(inquiry)) &&
           ug_measure_outputs(inquiry);
}

static void label_size(struct ug_result *result, const char *size)
{
    struct ug_findings *lists[] = {&result->findings, &result->warnings};
    for (size_t i = 0; i < UG_COUNT(lists); i++)
        UG_EACH (finding, *lists[i])
            finding->size = finding->size ? finding->size : size;
}

/* Drift at the small size leaves room for a bug at the full one; nothing else does. */
static bool needs_full_size(const struct ug_inquiry *small)
{
    UG_EACH (finding, small->result->findings)
        if (ug_cause_verdict(finding->cause) != UG_DRIFT && !ug_allowance_for(small->spec, finding))
            return false;
    return true;
}

static bool judge_full_size(struct ug_inquiry *small, const struct ug_case_file *file,
                            struct ug_case_choice choice)
{
    label_size(small->result, "small");
    if (!needs_full_size(small)) {
        ug_remark(small, "the full size was not run, since the small size decides the case");
        return true;
    }
    struct ug_case spec = {0};
    struct ug_inquiry full = {.options = small->options,
                              .result = small->result,
                              .error = small->error,
                              .deadline = small->deadline,
                              .jobs = small->jobs,
                              .spec = &spec,
                              .tools = small->tools,
                              .device = small->device};
    choice.small = false;
    ug_progress(small, "filling the buffers at full size");
    bool ran = ug_case_evaluate(&spec, file, &choice, full.error) && ug_build_sides(&full) &&
               ug_prepare_inputs(&full) && ug_judge_full_size(&full, small);
    label_size(small->result, "full");
    ug_inquiry_free(&full);
    ug_arena_free(&spec.arena);
    return ran;
}

static bool judge_every_size(struct ug_inquiry *inquiry, const struct ug_case_file *file,
                             struct ug_case_choice choice)
{
    struct ug_case *spec = inquiry->spec;
    double start = ug_now();
    choice.skip_data = inquiry->options->launches_only;
    choice.small = !choice.skip_data;
    ug_progress(inquiry, "filling the buffers");
    if (!ug_case_evaluate(spec, file, &choice, inquiry->error))
        return false;
    inquiry->deadline = (struct ug_deadline){start + spec->timeout, choice.cancel};
    if (choice.skip_data)
        return ug_choose_device(inquiry) && ug_build_sides(inquiry) && ug_judge_launches(inquiry);
    return judge(inquiry) && (!spec->has_small || judge_full_size(inquiry, file, choice));
}

/* A bug that was found before the error stands: the error only cut its evidence short. */
static void report_error(struct ug_inquiry *inquiry)
{
    struct ug_result *result = inquiry->result;
    const struct ug_error *error = inquiry->error;
    bool cancelled = inquiry->deadline.cancel && *inquiry->deadline.cancel;
    UG_EACH (finding, result->findings)
        if (ug_cause_verdict(finding->cause) == UG_BUG && !cancelled &&
            !ug_allowance_for(inquiry->spec, finding)) {
            ug_remark(inquiry, "the check stopped early: %s", error->message);
            return;
        }
    UG_FIND(inquiry, error->cause, ug_error_place(error), "%s", error->message);
    /* An error is never allowed away. */
    inquiry->spec->allowances.count = 0;
}

void ug_check(const struct ug_case_file *file, const struct ug_case_choice *choice,
              const struct ug_check_options *options, struct ug_result *result)
{
    double start = ug_now();
    *result = (struct ug_result){.device = "emulated"};
    struct ug_case spec = {0};
    struct ug_error error = {0};
    struct ug_inquiry inquiry = {.options = options,
                                 .result = result,
                                 .error = &error,
                                 .jobs = options->jobs > 0 ? options->jobs : ug_core_count(),
                                 .spec = &spec};
    struct ug_case_choice chosen = *choice;
    chosen.cancel = options->cancel ? options->cancel : choice->cancel;
    if (!judge_every_size(&inquiry, file, chosen))
        report_error(&inquiry);
    result->name = ug_strdup(&result->arena, spec.name);
    result->root = ug_strdup(&result->arena, spec.root);
    ug_pronounce(&spec, result);
    ug_inquiry_free(&inquiry);
    ug_arena_free(&spec.arena);
    result->seconds = ug_now() - start;
}
