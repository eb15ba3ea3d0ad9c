/* gpu/program.h: the user's code as a native program, for the host or for a GPU. */
#pragma once
#include "gpu/driver.h"
#include "gpu/twin.h"

/* The program's path, or NULL. With no device, it runs on the host. */
const char *ug_native_program(struct ug_arena *arena, const struct ug_build *build,
                              const struct ug_device *device, struct ug_error *err);

/* The same program with hooks, whose `main` hands the `run` block to the guest. */
bool ug_twin_of_side(struct ug_arena *arena, const struct ug_build *build, int jobs,
                     struct ug_twin *twin, struct ug_error *err);

/* The path of gpu/runtime/load.cu, compiled. */
const char *ug_load_program(struct ug_arena *arena, const struct ug_build *build,
                            const struct ug_device *device, struct ug_error *err);

/* The innermost line of the user's at an address in a program, where that is known. */
struct ug_place ug_locate(struct ug_arena *arena, const struct ug_build *build, const char *program,
                          uint64_t address);
