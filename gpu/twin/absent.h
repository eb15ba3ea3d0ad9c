/* gpu/twin/absent.h: NVIDIA's libraries, which no twin is linked with.
 *
 * A twin gets two small libraries in their place. One stands for the guest at link time. The other
 * comes last in the loader's search, and has every function that the twin wants of NVIDIA's, so
 * that one which the guest lacks fails only when it is called: in the loader's words, "undefined
 * symbol: NAME", and with its exit status, 127. */
#pragma once
#include "gpu/cache.h"

#define UG_GUEST_LIBRARY "libulpgate-guest.so"

/* Whether a file such as libcublas.so.13 or libcudart_static.a is one of them. */
bool ug_is_closed_library(const char *path);

/* The path of the first, which has only the hooks. */
const char *ug_guest_outline(struct ug_arena *arena, const struct ug_toolchain *tools,
                             struct ug_deadline deadline, struct ug_error *err);
/* The path of the second, whose soname is its file's name. It has those of the `needed` symbols
 * that belong to the runtime, or to one of the `libraries`, whose files need not exist. */
const char *ug_absent_library(struct ug_workshop *shop, struct ug_strings libraries,
                              struct ug_strings needed, struct ug_error *err);
