/* gpu/unguarded.h: the user's headers that one file could not include twice. */
#pragma once
#include "base/text.h"

/* The true paths of those that the source at `path` includes, in any depth: they define a type or a
 * function, and have no guard. Conditionals are not heeded. */
struct ug_strings ug_unguarded_headers(struct ug_arena *arena, const char *path,
                                       struct ug_strings folders);
