/* gpu/symbols.h: names in PTX, made the same in every build of the same source. */
#pragma once
#include "gpu/driver.h"

/* `text` without the hashes that nvcc adds to private names, and without unused sections. */
const char *ug_tidy_symbols(struct ug_arena *arena, const char *text);

/* Turns the `.extern` declarations of these C++ variables into zeroed definitions. */
const char *ug_define_variables(struct ug_arena *arena, const char *ptx, struct ug_strings names);

/* Whether any code refers to a global or constant variable, other than the compiler's own. */
bool ug_uses_static_variables(struct ug_arena *arena, const char *ptx);

/* Makes or finds the files "ptx" and "notes" of a driver's recipe, and sets what every build has.
 * Returns the notes, or NULL. */
char *ug_fetch_lifted(struct ug_arena *arena, const struct ug_recipe *recipe,
                      struct ug_lifted *lifted, struct ug_error *err);
