/* gpu/plugin.h: the gcc plugin that adds base/hooks.h's calls to host code. */
#pragma once
#include "base/text.h"
#include "gpu/gpu.h"

/* Adds to `flags` what must follow the user's own flags for `compiler`, which is the path of a gcc,
 * g++ or gfortran. They suit every language, and none has a comma or a blank unless `unit` does.
 * The plugin is built for that compiler on first use, and any number of processes may ask at once.
 */
bool ug_plugin_flags(struct ug_arena *arena, const struct ug_toolchain *tools, const char *compiler,
                     const char *unit, struct ug_deadline deadline, struct ug_strings *flags,
                     struct ug_error *err);
