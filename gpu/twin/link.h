/* gpu/twin/link.h: links a twin as the ordinary program or library is linked. */
#pragma once
#include "gpu/cache.h"
#include "gpu/twin/cargo.h"

/* `command` is gcc, g++ or gfortran with options, objects and libraries, but no output, source or
 * options file. Each input gives way to the twin that it holds; one in the cache is a twin already.
 * `name` is the ordinary product's. Adds the image, and all that goes with it, to `cargo`. */
bool ug_link_twin(struct ug_workshop *shop, struct ug_strings command, const char *name,
                  struct ug_cargo *cargo, struct ug_error *err);

/* Whether a file is the system's or the toolkit's, so that nobody expects it to have a twin. */
bool ug_is_system_library(struct ug_arena *arena, const struct ug_toolchain *tools,
                          const char *path);
