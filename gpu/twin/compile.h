/* gpu/twin/compile.h: one source of a program, compiled with hooks. */
#pragma once
#include "gpu/choices.h"
#include "gpu/twin/gcc.h"
#include "gpu/twin/modules.h"

/* What the user's flags mean to one of the compilers. */
struct ug_twin_flags {
    struct ug_choices choices;
    struct ug_strings nvcc; /* for a compile or a device link; none if gcc is run directly */
    const char *host;       /* the gcc that nvcc runs */
};

bool ug_read_twin_flags(struct ug_arena *arena, const struct ug_build *build, bool for_gcc,
                        struct ug_twin_flags *flags, struct ug_error *err);

struct ug_twin_source {
    const char *path, *unit;
    enum ug_source_kind kind;
    const char *language; /* that of -x, or NULL */
    const char *compiler; /* gcc, g++ or gfortran, be it run by nvcc or not */
    const struct ug_twin_flags *flags;
    struct ug_strings command; /* of a case's driver, which has its own; otherwise empty */
    struct ug_modules modules;
    struct ug_strings module_folders; /* the results of the sources whose modules it uses */
};

/* The folder, in the cache, that has its modules and UG_TWIN_OBJECT; or NULL. */
const char *ug_compile_twin(struct ug_arena *arena, const struct ug_build *build,
                            const struct ug_twin_source *source, struct ug_error *err);
#define UG_TWIN_OBJECT "twin.o"

/* Adds what follows the user's own `options` to gcc's flags for a twin. */
bool ug_hook_flags(struct ug_arena *arena, const struct ug_build *build, const char *compiler,
                   const char *unit, struct ug_strings options, struct ug_strings *flags,
                   struct ug_error *err);

/* Tells apart the compiles that differ in `identity`. It needs no quotes anywhere. */
const char *ug_unit_name(struct ug_arena *arena, const char *path, struct ug_strings identity);
