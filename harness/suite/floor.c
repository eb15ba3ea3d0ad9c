#include "harness/suite/floor.h"

#include "base/error.h"
#include "reports/omissions.h"

static bool falls_short(struct ug_visited visited, double percent)
{
    return 100 * (double)visited.count < percent * (double)visited.total;
}

static void hold_side(struct ug_result *result, enum ug_side side, double percent)
{
    struct ug_arena *arena = &result->arena;
    const struct ug_coverage *coverage = &result->coverage[side];
    struct ug_coverage_totals totals = ug_coverage_totals(coverage);
    struct ug_strings shares = {0};
    if (falls_short(totals.lines, percent))
        UG_ADD(arena, &shares,
               ug_format(arena, "%s of its lines", ug_percent_text(arena, totals.lines)));
    if (falls_short(totals.directions, percent))
        UG_ADD(arena, &shares,
               ug_format(arena, "%s of its branch directions",
                         ug_percent_text(arena, totals.directions)));
    if (!shares.count)
        return;
    struct ug_omissions omissions = ug_omissions_of(arena, result);
    struct ug_place first = UG_NOWHERE;
    UG_EACH (omission, omissions)
        first = !first.file && omission->side == side ? omission->place : first;
    struct ug_finding *finding =
        ug_finding_add(arena, &result->regressions, UG_CAUSE_MIN_COVERAGE, first,
                       "the %s %s %s, and --min-coverage asks for %g%%", ug_side_name(side),
                       coverage->partial ? "was seen to visit" : "visited",
                       UG_JOINED(arena, shares, " and "), percent);
    if (coverage->partial)
        ug_finding_note(arena, finding, "partial", UG_NOWHERE, "%s", coverage->partial);
    finding->hint = "give it inputs and sizes that lead to the rest";
}

void ug_hold_to_coverage(struct ug_result *result, double percent)
{
    ug_findings_drop(&result->regressions, UG_CAUSE_MIN_COVERAGE);
    if (result->verdict == UG_BUG || result->verdict == UG_ERROR)
        return;
    if (percent > 0 && !result->coverage[UG_PORT].files.count)
        ug_finding_add(&result->arena, &result->regressions, UG_CAUSE_MIN_COVERAGE, UG_NOWHERE,
                       "the port has no coverage, and --min-coverage asks for %g%%", percent)
            ->hint = "there is none with `lift: false`, for a port with no code of its own, or in "
                     "the result of an earlier release";
    for (enum ug_side side = 0; side < UG_SIDE_COUNT; side++)
        hold_side(result, side, percent);
}
