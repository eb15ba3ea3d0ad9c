/* gpu/run_block.h: what a `run` block needs, and its few rewrites. */
#pragma once
#include "base/text.h"
#include "gpu/gpu.h"

enum ug_target {
    UG_FOR_DEVICE, /* the program that runs on the GPU */
    UG_FOR_HOST,
    UG_FOR_TWIN, /* of either side: gpu/twin.h */
};

struct ug_run_block {
    const char *text; /* with count(), swap() and any access to device memory spelt out */
    struct ug_strings constants; /* the params that it needs as constant expressions */
    struct ug_strings headers;   /* the standard headers that it needs */
};

bool ug_read_run_block(struct ug_arena *arena, const struct ug_build *build, enum ug_target target,
                       struct ug_run_block *block, struct ug_error *err);
