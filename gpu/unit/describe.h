/* gpu/unit/describe.h: one translation unit of a whole program, as the text that base/unit.h reads.
 */
#pragma once
#include "gpu/gpu.h"

/* `build->code` has one file, the compiler's folder as its root, and the flags that the user gave
 * that file's compiler; `build->job` is not used. The language goes by -x or else by the suffix.
 * With a `run`, the file is a case's driver, which has the flags' prologue in it. The text is
 * cached. NULL on failure. */
const char *ug_describe_unit(struct ug_arena *arena, const struct ug_build *build, const char *name,
                             struct ug_error *err);
