#include "harness/check/program.h"

#include "harness/check/hear.h"
#include "harness/explain/outputs.h"
#include "harness/pairing/pairing.h"
#include "harness/pairing/route.h"
#include "harness/verdict/comparison.h"
#include "harness/verdict/findings.h"

struct program_check {
    struct ug_venue venue;
    struct ug_plan plan;
    struct ug_visits visits;
    struct ug_sitting sitting;
};

static bool hear_program(struct program_check *check, struct ug_result *result,
                         struct ug_error *err)
{
    struct ug_sitting *sitting = &check->sitting;
    const struct ug_means *means = &check->venue.means;
    const struct ug_grounds *given = &sitting->hearing.grounds;
    const struct ug_account *first = &check->plan.twins[UG_PORT].checked.account;
    ug_visits_open(&check->visits, &check->plan);
    sitting->runs.built = (struct ug_built){*means, &sitting->subject, &ug_program_route,
                                            &check->visits, .fast_math = first->fast_math};
    UG_EACH (warning, first->rounded_constants)
        UG_PUSH(&sitting->runs.arena, sitting->runs.built.warnings[UG_PORT], *warning);
    ug_take_new(&result->arena, &result->warnings, result->warnings, first->rounded_constants);
    ug_hearing_open(&sitting->hearing, &sitting->subject, means->options, means->device, NULL,
                    result);
    bool heard = ug_hear_all(sitting, UG_LIFTED, err);
    result->precision = given->known.sides->precision;
    result->logic_compared = ug_logic_compared(given);
    UG_EACH (doubt, check->plan.doubts)
        ug_finding_copy(&result->arena, &result->findings, doubt);
    return heard && ug_measure_outputs(given, result, err);
}

static bool judge(struct program_check *check, const struct ug_whole_program *program,
                  const struct ug_check_options *options, struct ug_result *result,
                  struct ug_error *err)
{
    struct ug_subject *subject = &check->sitting.subject;
    struct ug_deadline deadline = {ug_now() + program->timeout, options->cancel};
    struct ug_means means;
    check->plan = (struct ug_plan){.venue = &check->venue, .result = result};
    *subject = ug_subject_of_plan(&check->plan, program);
    if (!ug_choose_means(&check->plan.arena, subject, options, deadline, &means, result, err) ||
        !ug_venue_open(&check->plan.arena, program, &means, &check->venue, err) ||
        !ug_make_plan(&check->plan, err))
        return false;
    *subject = ug_subject_of_plan(&check->plan, program);
    return result->findings.count || hear_program(check, result, err);
}

/* The executor and the verdict name a case's keys, and a program has options instead. */
static const char *in_programs_words(struct ug_arena *arena, const char *text)
{
    static const char *const words[][2] = {
        {", or use `small`", ", or run it at a smaller size"},
        {"use `small`", "run it at a smaller size"},
        {", or `small`", ""},
        {"smaller params", "a smaller size"},
        {" or a `fill`", " or a copy"},
        {"`timeout`", "--timeout"},
        {"`limits.steps`", "--steps"},
        {"`method` in the check", "--method"},
        {"`method`", "--method"},
        {"`ulpgate budget` proposes a budget that this rounding fits",
         "widen the budget, or the program's tolerance"},
        {"`unordered: true` in its check compares it as a set", "sort it before it is compared"},
    };
    for (size_t k = 0; text && k < UG_COUNT(words); k++) {
        const char *at = strstr(text, words[k][0]);
        if (at)
            text = ug_format(arena, "%.*s%s%s", (int)(at - text), text, words[k][1],
                             at + strlen(words[k][0]));
    }
    return text;
}

static void reword(struct ug_result *result)
{
    struct ug_arena *arena = &result->arena;
    UG_EACH (finding, result->findings) {
        finding->message = in_programs_words(arena, finding->message);
        finding->hint = in_programs_words(arena, finding->hint);
    }
    UG_EACH (remark, result->remarks)
        *remark = in_programs_words(arena, *remark);
    result->reason = in_programs_words(arena, result->reason);
}

void ug_check_program(const struct ug_whole_program *program,
                      const struct ug_check_options *options, struct ug_result *result)
{
    double start = ug_now();
    struct program_check check = {0};
    struct ug_error error = {0};
    *result = (struct ug_result){.device = "emulated", .seed = program->seed};
    bool judged = judge(&check, program, options, result, &error);
    bool cancelled = options->cancel && *options->cancel;
    if (cancelled)
        judged = ug_fail(&error, UG_CAUSE_LIMIT, UG_NOWHERE, "the check was cancelled");
    result->name = ug_strdup(&result->arena, program->name);
    result->root = ug_strdup(&result->arena, program->root);
    ug_pronounce(&check.sitting.subject, judged ? NULL : &error, cancelled, result);
    reword(result);
    ug_sitting_free(&check.sitting);
    ug_visits_close(&check.visits);
    ug_venue_close(&check.venue);
    ug_plan_free(&check.plan);
    result->seconds = ug_now() - start;
}
