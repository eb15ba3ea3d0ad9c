/* reference/ptx/load.h: from PTX text to a program that can be run. */
#pragma once
#include "base/error.h"
#include "base/lifted.h"

/* One side of a case, decoded. Read-only once loaded, so several threads may run it at once. */
struct ug_program;

/* `shipping` may be NULL. Both builds must outlive the program. An instruction that is not
 * supported is an error only when a run reaches it. */
struct ug_program *ug_program_load(struct ug_arena *arena, const struct ug_lifted *analysis,
                                   const struct ug_lifted *shipping, struct ug_error *err);
