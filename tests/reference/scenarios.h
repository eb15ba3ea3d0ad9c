/* tests/reference/scenarios.h: every kernel of data/kernels.cu, with and without its fault. */
#pragma once
#include "tests/outcome.h"
#include "tests/reference/data/kernels.h"

static inline void open_kernels(struct side *side)
{
    open_or_fail(side, "tests/reference/data/kernels.yaml", UG_PORT);
    side->loaded.limits.steps = 20000;
}

/* Sets the job's params and the subject to the scenario after that of `*number`, which starts at 0.
 * False after the last. */
static inline bool next_scenario(struct subject *subject, size_t *number)
{
#define NAME(name) #name,
    static const char *const names[] = {KERNELS(NAME)};
#undef NAME
    enum { ROUTES = 9 };
    size_t which = *number / ROUTES, v = *number % ROUTES;
    if (which == UG_COUNT(names))
        return false;
    *number += v == 1 && which != KERNEL_third_by_route ? ROUTES - 1 : 1;
    subject->side->job->params.items[0].bits = which;
    subject->side->job->params.items[3].bits = v;
    subject->title = ug_format(&subject->side->loaded.arena, "%s(%zu)", names[which], v);
    bool needs_host = which == KERNEL_tiny_addends || which == KERNEL_bytes_and_halves;
    subject->kernel = needs_host ? NULL : names[which];
    return true;
}
