/* gpu/symbols.h: names in PTX, made the same in every build of the same source. */
#pragma once
#include "gpu/gpu.h"
#include "gpu/writer.h"

/* `text` without the hashes that nvcc adds to private names, and without unused sections. */
const char *ug_tidy_symbols(struct ug_arena *arena, const char *text);

/* Turns the `.extern` declarations of these C++ variables into zeroed definitions. */
const char *ug_define_variables(struct ug_arena *arena, const char *ptx, struct ug_strings names);

/* Whether any code refers to a global or constant variable, other than the compiler's own. */
bool ug_uses_static_variables(struct ug_arena *arena, const char *ptx);

/* Sets what every build has: `ptx` and `user_files`. */
void ug_adopt_ptx(struct ug_arena *arena, const struct ug_build *build, const char *ptx,
                  struct ug_lifted *lifted);
