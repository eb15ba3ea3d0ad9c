/* tests/ptx/side.h: one side of a case, lifted. */
#pragma once
#include "gpu/gpu.h"
#include "harness/case/case.h"

/* Fills `loaded`, whose arena owns the results. `shipping` may be NULL. */
static inline bool lift_side(struct ug_case *loaded, const char *path, enum ug_side side,
                             struct ug_lifted *analysis, struct ug_lifted *shipping,
                             struct ug_error *err)
{
    struct ug_toolchain tools;
    struct ug_build build = {&tools, &loaded->code[side], &loaded->jobs[side]};
    if (!ug_case_load(loaded, path, &(struct ug_case_choice){.small = true}, err))
        return false;
    if (side == UG_ORIGINAL && !loaded->has_original)
        return ug_fail(err, UG_CAUSE_CASE, (struct ug_place){path}, "the case has no original");
    return ug_toolchain_find(&loaded->arena, &tools, err) &&
           ug_lift_analysis(&loaded->arena, &build, analysis, err) &&
           (!shipping || ug_lift_shipping(&loaded->arena, &build, shipping, err));
}
