/* harness/verdict/repeats.h: runs on the device, and what changes between them. */
#pragma once
#include "harness/verdict/comparison.h"

enum { UG_VOTERS = 3 };

/* There is none until a run has finished. */
struct ug_repeats {
    int made;
    const struct ug_trial *batch; /* the latest runs */
    const struct ug_array *first[UG_VOTERS];
    const struct ug_array *usual; /* each element's majority among those */
    const struct ug_array *shown; /* the first run, or a worse one: what the budget is held to */
    struct ug_gap outside;        /* the envelope, in the first run */
    bool may_vary;                /* by the order of atomics */
};
