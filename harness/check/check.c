#include "harness/check/check.h"

#include "harness/explain/blame.h"
#include "harness/explain/outputs.h"
#include "harness/explain/suspects.h"
#include "harness/input/from_case.h"
#include "harness/verdict/comparison.h"
#include "harness/verdict/findings.h"
#include "harness/verdict/verdict.h"

/* One size of a case, as each of the parts holds it. */
struct sitting {
    struct ug_case spec;
    struct ug_subject subject;
    struct ug_runs runs;
    struct ug_hearing hearing;
};

static bool load(struct sitting *size, const struct ug_case_file *file,
                 const struct ug_case_choice *choice, struct ug_error *err)
{
    bool loaded = ug_case_evaluate(&size->spec, file, choice, err);
    size->subject = ug_subject_of_case(&size->spec);
    return loaded;
}

static bool build(struct sitting *size, const struct ug_means *means,
                  const struct ug_grounds *small, struct ug_result *result, struct ug_error *err)
{
    struct ug_runs *runs = &size->runs;
    bool built = ug_build_subject(&runs->arena, means, &size->subject, &runs->built, err);
    for (int side = 0; side < UG_SIDE_COUNT; side++)
        ug_take_new(&result->arena, &result->warnings, result->warnings,
                    runs->built.warnings[side]);
    ug_hearing_open(&size->hearing, &size->subject, means->options, means->device, small, result);
    return built;
}

/* A finding's line is sought before the next rule is asked, since `allow` may name that line. */
static bool explain(struct sitting *size, enum ug_lead lead, struct ug_error *err)
{
    struct ug_result *result = size->hearing.result;
    struct ug_finding *finding = &result->findings.items[result->findings.count - 1];
    struct ug_explanation told = {&result->arena, *finding};
    bool done = (lead == UG_LEAD_GAP ? ug_explain_gap : ug_explain_drift)(
        &size->runs, &size->hearing.grounds, &told, err);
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

static bool hear(struct sitting *size, enum ug_stage stage, struct ug_error *err)
{
    struct ug_result *result = size->hearing.result;
    struct ug_runs *runs = &size->runs;
    for (struct ug_ruling ruling; ug_hear(&size->hearing, stage, ug_evidence_of(runs), &ruling);) {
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
        if (ruling.lead && !explain(size, ruling.lead, err))
            return false;
    }
    return true;
}

static void label_size(struct ug_result *result, const char *size)
{
    struct ug_findings *lists[] = {&result->findings, &result->warnings};
    for (size_t i = 0; i < UG_COUNT(lists); i++)
        UG_EACH (finding, *lists[i])
            finding->size = finding->size ? finding->size : size;
}

static bool judge(struct sitting *first, struct sitting *full, const struct ug_case_file *file,
                  struct ug_case_choice choice, const struct ug_check_options *options,
                  struct ug_result *result, struct ug_error *err)
{
    double start = ug_now();
    choice.cancel = options->cancel ? options->cancel : choice.cancel;
    choice.skip_data = options->launches_only;
    choice.small = !choice.skip_data;
    ug_progress(options, "filling the buffers");
    if (!load(first, file, &choice, err))
        return false;
    const struct ug_subject *subject = &first->subject;
    const struct ug_grounds *given = &first->hearing.grounds;
    struct ug_deadline deadline = {start + subject->timeout, choice.cancel};
    struct ug_means means;
    bool found = ug_find_means(&first->runs.arena, subject, options, deadline, &means, err);
    result->toolkit = ug_strdup(&result->arena, means.tools.version);
    if (found)
        result->why_emulated =
            means.device
                ? "a fault kept the port off the GPU"
                : ug_strdup(&result->arena,
                            options->device == UG_DEVICE_EMULATED ? "as asked" : err->message);
    if (!found || !build(first, &means, NULL, result, err))
        return false;
    if (options->launches_only)
        return hear(first, UG_LAUNCHES, err);
    bool heard = hear(first, subject->lift ? UG_LIFTED : UG_UNLIFTED, err);
    result->precision = given->known.sides->precision;
    result->logic_compared = ug_logic_compared(given);
    if (!heard || !ug_measure_outputs(given, result, err))
        return false;
    if (!subject->has_small)
        return true;
    label_size(result, "small");
    if (!hear(first, UG_SMALL, err) || !given->known.needs_full_size)
        return true;
    choice.small = false;
    means.device = given->known.on_gpu ? means.device : NULL;
    ug_progress(options, "filling the buffers at full size");
    heard = load(full, file, &choice, err) && build(full, &means, given, result, err) &&
            hear(full, UG_FULL, err);
    label_size(result, "full");
    return heard;
}

void ug_check(const struct ug_case_file *file, const struct ug_case_choice *choice,
              const struct ug_check_options *options, struct ug_result *result)
{
    double start = ug_now();
    *result = (struct ug_result){.device = "emulated"};
    struct sitting sizes[2] = {0};
    struct ug_error error = {0};
    bool judged = judge(&sizes[0], &sizes[1], file, *choice, options, result, &error);
    const atomic_bool *cancel = options->cancel ? options->cancel : choice->cancel;
    result->name = ug_strdup(&result->arena, sizes[0].spec.name);
    result->root = ug_strdup(&result->arena, sizes[0].spec.root);
    bool cancelled = cancel && *cancel;
    /* A short check may end before any of its runs looks at the flag. */
    if (judged && cancelled)
        judged = ug_fail(&error, UG_CAUSE_LIMIT, UG_NOWHERE, "the check was cancelled");
    ug_pronounce(&sizes[0].subject, judged ? NULL : &error, cancelled, result);
    for (size_t n = 0; n < UG_COUNT(sizes); n++) {
        ug_arena_free(&sizes[n].hearing.arena);
        ug_runs_free(&sizes[n].runs);
        ug_arena_free(&sizes[n].spec.arena);
    }
    result->seconds = ug_now() - start;
}
