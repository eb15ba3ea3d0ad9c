/* gpu/twin/modules.h: what a Fortran source needs before it can be compiled. */
#pragma once
#include "base/text.h"

/* Names are in lower case, and a submodule's is ANCESTOR@NAME, as in their files' names. */
struct ug_modules {
    struct ug_strings defined, used;
    struct ug_strings included; /* paths, in any depth */
};

/* Included files are sought beside the source, and then in `folders`. Conditionals are not heeded.
 */
struct ug_modules ug_read_modules(struct ug_arena *arena, const char *path,
                                  struct ug_strings folders);
