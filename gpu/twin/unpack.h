/* gpu/twin/unpack.h: lays a linked twin out in the cache, ready to run.
 *
 * Its folder holds each shared library that is not the system's, under the name by which the loader
 * seeks it: the library's twin, or else a link to the library. */
#pragma once
#include "gpu/twin.h"
#include "gpu/twin/cargo.h"

/* `program` is the ordinary one, whose libraries the loader is asked for. If it is NULL, they are
 * those that the twin was linked with. */
bool ug_unpack_twin(struct ug_arena *arena, const struct ug_toolchain *tools, struct ug_cargo cargo,
                    const char *program, struct ug_deadline deadline, struct ug_twin *twin,
                    struct ug_error *err);
