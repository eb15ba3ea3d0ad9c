/* harness/runs/compile.h: compiles the two sides of a case. */
#pragma once
#include "harness/runs/build.h"

/* It ends with ug_set_up. */
bool ug_build_subject(struct ug_arena *arena, const struct ug_means *means,
                      struct ug_subject *subject, struct ug_built *built, struct ug_error *err);
/* Fills the subject's buffers that its `setup` fills, unless only launches are judged. */
bool ug_set_up(struct ug_arena *arena, const struct ug_means *means, struct ug_subject *subject,
               struct ug_error *err);
