#include "harness/suite/baseline.h"

#include <math.h>

#include "base/error.h"
#include "reports/words.h"

static void warn(struct ug_result *result, const char *message)
{
    ug_finding_add(&result->arena, &result->warnings, UG_CAUSE_COVERAGE, UG_NOWHERE, "%s", message);
}

static void hold_output(struct ug_result *result, const struct ug_output *output,
                        const struct ug_output *before, double factor)
{
    struct ug_arena *arena = &result->arena;
    const struct ug_errors *now = &output->paths[UG_PATH_GPU], *then = &before->paths[UG_PATH_GPU];
    double spread = fmax(1, fmax(output->spread, before->spread));
    /* A port that moved to another type is still held to the same error, in its new ULPs. */
    int shift = ug_is_float(now->type) && ug_is_float(then->type)
                    ? ug_types[now->type].precision - ug_types[then->type].precision
                    : 0;
    const struct {
        const char *name;
        double now, then;
    } statistics[] = {{"worst", now->max_ulp, ldexp(then->max_ulp, shift)},
                      {"mean", now->mean_ulp, ldexp(then->mean_ulp, shift)}};
    /* A result with only the keys that the format requires has no mean. */
    for (size_t k = 0; k < (then->compared ? 2 : 1); k++) {
        if (!(statistics[k].now > statistics[k].then * factor * spread))
            continue;
        struct ug_finding *finding = ug_finding_add(
            arena, &result->regressions, UG_CAUSE_REGRESSION, UG_NOWHERE,
            "the %s error of %s grew from %s to %s ULP, past %s times the baseline's",
            statistics[k].name, output->name, ug_number_text(arena, statistics[k].then),
            ug_number_text(arena, statistics[k].now), ug_number_text(arena, factor * spread));
        finding->hint = "if this is intended, store a new baseline with --json";
        return;
    }
}

static bool same_inputs(const struct ug_result *a, const struct ug_result *b)
{
    bool same = a->seed == b->seed && a->params.count == b->params.count;
    for (size_t k = 0; same && k < a->params.count; k++)
        same = !strcmp(a->params.items[k], b->params.items[k]);
    return same;
}

void ug_hold_to_baseline(struct ug_result *result, const struct ug_results *baseline, double factor)
{
    const struct ug_result *before = ug_results_match(baseline, result);
    ug_findings_drop(&result->regressions, UG_CAUSE_REGRESSION);
    size_t others = result->regressions.count;
    if (!before) {
        warn(result, "the baseline has no case of this name, so growth of its error is not gated");
        return;
    }
    UG_EACH (output, result->outputs) {
        const struct ug_output *earlier = ug_result_output(before, output->name);
        if (!output->paths[UG_PATH_GPU].present)
            continue;
        if (earlier && earlier->paths[UG_PATH_GPU].present)
            hold_output(result, output, earlier, factor);
        else
            warn(result,
                 ug_format(&result->arena,
                           "the baseline has no errors for %s, so their growth is not gated",
                           output->name));
    }
    UG_EACH (earlier, before->outputs)
        if (result->verdict <= UG_DRIFT && !ug_result_output(result, earlier->name))
            warn(result, ug_format(&result->arena,
                                   "the baseline has errors for %s, which this case does not check",
                                   earlier->name));
    if (result->regressions.count > others && !same_inputs(result, before))
        UG_PUSH(&result->arena, result->remarks,
                "The baseline ran with other params or another seed.");
}

bool ug_baseline_applies(const struct ug_results *baseline, const struct ug_results *cases)
{
    UG_EACH (result, *cases) {
        const struct ug_result *before = ug_results_match(baseline, result);
        if (before && (before->verdict != UG_ERROR || ug_result_as_expected(before)))
            return true;
    }
    return false;
}

struct ug_results ug_baseline_strays(struct ug_arena *arena, const struct ug_results *baseline,
                                     const struct ug_results *cases)
{
    bool *matched = UG_NEW(arena, bool, baseline->count);
    UG_EACH (result, *cases) {
        const struct ug_result *before = ug_results_match(baseline, result);
        if (before)
            matched[before - baseline->items] = true;
    }
    struct ug_results strays = {0};
    UG_EACH (before, *baseline)
        if (!matched[before - baseline->items])
            UG_PUSH(arena, strays, *before);
    return strays;
}
