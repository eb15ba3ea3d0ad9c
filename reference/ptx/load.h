/* reference/ptx/load.h: from PTX text to a program that can be run. */
#pragma once
#include <stdint.h>

#include "base/error.h"
#include "base/lifted.h"
#include "base/unit.h"
#include "reference/ptx/compile.h"

/* One side of a case, decoded. Read-only once loaded, so several threads may run it at once. */
struct ug_program;

struct ug_load_options {
    /* The PTX is as nvcc writes it, with no run block: every kernel and global variable is loaded.
     * If it lists no user_files, lines come from every file. */
    bool plain;
    struct ug_pass_options passes;
};

/* `shipping` may be NULL. Both builds must outlive the program. An instruction that is not
 * supported is an error only when a run reaches it. */
struct ug_program *ug_program_load(struct ug_arena *arena, const struct ug_lifted *analysis,
                                   const struct ug_lifted *shipping, struct ug_error *err);
struct ug_program *ug_program_load_with(struct ug_arena *arena, const struct ug_lifted *analysis,
                                        const struct ug_lifted *shipping,
                                        struct ug_load_options options, struct ug_error *err);

/* Names are as in the PTX. NULL, or false, if no such kernel or variable was loaded. */
const struct ug_function *ug_program_kernel(const struct ug_program *program, const char *name);
bool ug_program_variable(const struct ug_program *program, const char *name, uint64_t *address,
                         uint64_t *size);

/* The device code of a whole program, linked. The units must outlive it. Its `analysis` has the
 * literals and user_files of all units, and no allocation of its has a number below
 * UG_FIRST_UNIT_ALLOCATION, so that no device address is also one of the host's. */
struct ug_program *ug_program_of_units(struct ug_arena *arena, struct ug_units units,
                                       struct ug_error *err);

enum { UG_FIRST_UNIT_ALLOCATION = 1024 };

/* `name` is what __cudaRegisterFunction or __cudaRegisterVar is given by the code of the unit that
 * is called `unit`. If that is NULL, or has no such name, the first unit that has it counts. */
const struct ug_function *ug_unit_kernel(const struct ug_program *program, const char *unit,
                                         const char *name);
bool ug_unit_variable(const struct ug_program *program, const char *unit, const char *name,
                      uint64_t *address, uint64_t *size);
