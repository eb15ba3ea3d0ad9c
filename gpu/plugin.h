/* gpu/plugin.h: the gcc plugin that adds base/hooks.h's calls to host code. */
#pragma once
#include "base/text.h"
#include "gpu/cache.h"

/* Adds to `flags` what must follow the user's own flags for `compiler`, which is the path of a gcc,
 * g++ or gfortran. They suit every language, and none has a comma or a blank unless `unit` does.
 * The plugin is built for that compiler on first use, and any number of processes may ask at once.
 */
bool ug_plugin_flags(struct ug_arena *arena, const struct ug_toolchain *tools, const char *compiler,
                     const char *unit, struct ug_deadline deadline, struct ug_strings *flags,
                     struct ug_error *err);

/* ug_compile, for a command with those flags. They stop gcc from rounding constants, which C code
 * such as `double root = sqrt(2.0);` relies on; that is compiled again with its constants folded.
 */
bool ug_compile_with_plugin(struct ug_workshop *shop, struct ug_strings command,
                            struct ug_error *err);
