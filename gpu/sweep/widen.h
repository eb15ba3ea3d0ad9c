/* gpu/sweep/widen.h: a copy of a device function that computes in double. */
#pragma once
#include "base/arena.h"

/* The user's declarations in `preprocessed` that `root` reaches by name, itself included, with
 * float types, literals and math functions made double. This goes by spelling alone, so the copy
 * may fail to compile, or keep some floats. `toolkit` is as for ug_tokenize. */
const char *ug_widen(struct ug_arena *arena, const char *preprocessed, const char *toolkit,
                     const char *root);
