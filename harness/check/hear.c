#include "harness/check/hear.h"

#include "harness/explain/blame.h"
#include "harness/explain/suspects.h"

bool ug_choose_means(struct ug_arena *arena, const struct ug_subject *subject,
                     const struct ug_check_options *options, struct ug_deadline deadline,
                     struct ug_means *means, struct ug_result *result, struct ug_error *err)
{
    bool found = ug_find_means(arena, subject, options, deadline, means, err);
    result->toolkit = ug_strdup(&result->arena, means->tools.version);
    if (found)
        result->why_emulated =
            means->device
                ? "a fault kept the port off the GPU"
                : ug_strdup(&result->arena,
                            options->device == UG_DEVICE_EMULATED ? "as asked" : err->message);
    return found;
}

/* A finding's line is sought before the next rule is asked, since `allow` may name that line. */
static bool explain(struct ug_sitting *sitting, enum ug_lead lead, struct ug_error *err)
{
    struct ug_result *result = sitting->hearing.result;
    struct ug_finding *finding = &result->findings.items[result->findings.count - 1];
    struct ug_explanation told = {&result->arena, *finding};
    bool done = (lead == UG_LEAD_GAP ? ug_explain_gap : ug_explain_drift)(
        &sitting->runs, &sitting->hearing.grounds, &told, err);
    finding->place = told.finding.place;
    finding->notes = told.finding.notes;
    finding->hint = told.finding.hint;
    /* The verdict is already there, and a limit can only cut its explanation short. */
    if (!done && err->cause == UG_CAUSE_LIMIT) {
        told.remark =
            ug_format(&result->arena, "the search for the line stopped early: %s", err->message);
        done = true;
    }
    if (told.remark)
        UG_PUSH(&result->arena, result->remarks, told.remark);
    return done;
}

bool ug_hear_all(struct ug_sitting *sitting, enum ug_stage stage, struct ug_error *err)
{
    struct ug_result *result = sitting->hearing.result;
    struct ug_runs *runs = &sitting->runs;
    for (struct ug_ruling ruling;
         ug_hear(&sitting->hearing, stage, ug_evidence_of(runs), &ruling);) {
        if (ruling.needs.count) {
            ug_make_runs(runs, ruling.needs.items, ruling.needs.count);
            continue;
        }
        if (ruling.launched) {
            result->device = "gpu";
            result->why_emulated = NULL;
            result->device_name = ug_strdup(&result->arena, runs->built.means.device->name);
            result->driver = ug_strdup(&result->arena, runs->built.means.device->driver);
        }
        if (ruling.error.cause) {
            *err = ruling.error;
            return false;
        }
        UG_EACH (request, ruling.spent)
            ug_drop_run(runs, request);
        if (ruling.lead && !explain(sitting, ruling.lead, err))
            return false;
    }
    return true;
}

void ug_sitting_free(struct ug_sitting *sitting)
{
    ug_arena_free(&sitting->hearing.arena);
    ug_runs_free(&sitting->runs);
}
