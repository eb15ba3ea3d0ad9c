/* gpu/fortran.h: the Fortran among a side's sources, which its driver cannot include. */
#pragma once
#include "gpu/choices.h"

struct ug_fortran {
    struct ug_strings objects; /* in the cache, compiled to run natively; none without Fortran */
    struct ug_strings headers; /* the text of each source's prototypes in C, one to a line */
};

bool ug_is_fortran(const char *path);
bool ug_has_fortran(const struct ug_code *code);
bool ug_build_fortran(struct ug_arena *arena, const struct ug_build *build,
                      struct ug_fortran *fortran, struct ug_error *err);
