/* gpu/mark/mark.h: rewrites preprocessed host code so that nvcc compiles it for the device, with
 * its math functions named and its constants unfolded. docs/lifting.md lists the rewrites. */
#pragma once
#include "gpu/mark/passes.h"

/* `toolkit` is how the paths of CUDA's headers begin. `is_c` makes the `run` block C. */
bool ug_mark_source(struct ug_arena *arena, const char *text, const char *toolkit, bool is_c,
                    struct ug_repairs repairs, struct ug_marked *marked, struct ug_error *err);
