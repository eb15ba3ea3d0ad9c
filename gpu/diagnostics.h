/* gpu/diagnostics.h: what nvcc, gcc and the linker print, turned into places and messages. */
#pragma once
#include "gpu/gpu.h"

/* The name under which the code that ulpgate generates appears in messages and in PTX. */
#define UG_DRIVER_FILE "/ulpgate/driver"
/* The compilers' own files are known by this folder, wherever the cache lay when they ran. */
#define UG_SCRATCH "/ulpgate-scratch"

struct ug_diagnostic {
    struct ug_place place;  /* in the user's code, if the message names any */
    struct ug_place origin; /* where the compiler puts it, perhaps in a library's header */
    const char *message;    /* one line */
    const char *details;    /* the lines that follow it */
};

struct ug_diagnostics {
    struct ug_diagnostic *items;
    size_t count, capacity;
};

/* The errors in a compiler's output, in order. */
struct ug_diagnostics ug_read_errors(struct ug_arena *arena, const struct ug_toolchain *tools,
                                     const char *log);

/* Sets `err` from the first of them, and is false. */
bool ug_fail_compile(struct ug_arena *arena, const struct ug_toolchain *tools, const char *log,
                     struct ug_error *err);

/* Rewords the advice in such an error for a whole program, which has no case file. */
void ug_advise_on_program(struct ug_error *err);

/* True for the system's files and the toolkit's. */
bool ug_is_installed(const struct ug_toolchain *tools, const char *path);
/* False for those, and for generated code. */
bool ug_is_user_file(const struct ug_toolchain *tools, const char *path);

/* The message, with the header that it arose in if that is not the user's own. */
const char *ug_describe(struct ug_arena *arena, const struct ug_diagnostic *error);
