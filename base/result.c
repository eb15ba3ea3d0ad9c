#include "base/result.h"

#include <float.h>
#include <math.h>

double ug_bin_limit(int bin)
{
    if (bin >= UG_BIN_HUGE)
        return bin == UG_BIN_HUGE ? DBL_MAX : INFINITY;
    return bin ? ldexp(1, bin - 2) : 0;
}

enum ug_cause ug_result_cause(const struct ug_result *result)
{
    UG_EACH (finding, result->findings)
        if (!finding->allowed && ug_cause_verdict(finding->cause) == result->verdict)
            return finding->cause;
    return UG_CAUSE_NONE;
}

bool ug_result_is_mishap(const struct ug_result *result)
{
    enum ug_cause cause = ug_result_cause(result);
    return cause == UG_CAUSE_MACHINE || cause == UG_CAUSE_NO_GPU || cause == UG_CAUSE_LIMIT ||
           cause == UG_CAUSE_INTERNAL;
}

bool ug_result_as_expected(const struct ug_result *result)
{
    const char *verdict = ug_verdict_name(result->verdict);
    enum ug_cause cause = ug_result_cause(result);
    if (!result->expect || !ug_starts_with(result->expect, verdict) || ug_result_is_mishap(result))
        return false;
    const char *rest = result->expect + strlen(verdict);
    return !*rest || (cause != UG_CAUSE_NONE && ug_cause_named(rest + 1) == cause);
}

int ug_result_status(const struct ug_result *result)
{
    if (result->expect ? ug_result_as_expected(result) : result->verdict == UG_PASS)
        return result->regressions.count ? UG_DRIFT : UG_PASS;
    return result->verdict == UG_PASS ? UG_DRIFT : (int)result->verdict;
}

int ug_results_status(const struct ug_results *results)
{
    static const int precedence[] = {UG_ERROR, UG_BUG, UG_FLAKY, UG_UNDECIDED, UG_DRIFT};
    for (size_t i = 0; i < UG_COUNT(precedence); i++)
        UG_EACH (result, *results)
            if (ug_result_status(result) == precedence[i])
                return precedence[i];
    return UG_PASS;
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static size_t common_ending(const char *a, const char *b)
{
    size_t i = a ? strlen(a) : 0, j = b ? strlen(b) : 0, length = 0;
    while (length < i && length < j && a[i - 1 - length] == b[j - 1 - length])
        length++;
    return length + (length == i && length == j);
}

const struct ug_result *ug_results_match(const struct ug_results *results,
                                         const struct ug_result *result)
{
    const struct ug_result *best = NULL;
    UG_EACH (other, *results)
        if (same_text(other->name, result->name) && same_text(other->variant, result->variant) &&
            (!best ||
             common_ending(other->path, result->path) > common_ending(best->path, result->path)))
            best = other;
    return best;
}

const struct ug_output *ug_result_output(const struct ug_result *result, const char *name)
{
    UG_EACH (output, result->outputs)
        if (same_text(output->name, name))
            return output;
    return NULL;
}

void ug_results_free(struct ug_results *results)
{
    UG_EACH (result, *results)
        ug_arena_free(&result->arena);
    results->count = 0;
}
