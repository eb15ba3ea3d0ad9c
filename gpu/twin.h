/* gpu/twin.h: a whole program, built a second time with hooks in its host code (base/hooks.h) and
 * with no CUDA runtime of its own. reference/guest runs it. */
#pragma once
#include "base/text.h"
#include "gpu/gpu.h"

/* The first three are absolute paths in the cache. The program starts only if the guest is
 * preloaded, and finds its other libraries by itself. */
struct ug_twin {
    const char *program;
    struct ug_strings libraries; /* twins of its shared libraries, which may be preloaded */
    const char *units;           /* a folder with a file for each translation unit: base/unit.h */
    /* Objects and libraries of the user's that it runs as they are, with no hooks: those built
     * without `ulpgate build`, or by another compiler. */
    struct ug_strings untwinned;
};

/* Builds `code`'s files, each on its own and by the compiler that its suffix asks for, under its
 * flags. It has no `run`. Up to `jobs` compilers run at once. */
bool ug_twin_of_sources(struct ug_arena *arena, const struct ug_toolchain *tools,
                        const struct ug_code *code, int jobs, struct ug_deadline deadline,
                        struct ug_twin *twin, struct ug_error *err);
/* Of a case's side, whose first file is its driver (gpu/driver.h). `command` compiles that. */
bool ug_twin_of_driver(struct ug_arena *arena, const struct ug_build *build,
                       struct ug_strings command, int jobs, struct ug_twin *twin,
                       struct ug_error *err);
/* Of an executable from `ulpgate build` or ulpgate-nvcc, which holds its twin. */
bool ug_twin_of_program(struct ug_arena *arena, const struct ug_toolchain *tools, const char *path,
                        struct ug_deadline deadline, struct ug_twin *twin, struct ug_error *err);

/* The libraries that a run of a twin preloads before its own, the guest among them. */
bool ug_twin_preloads(struct ug_arena *arena, const struct ug_toolchain *tools,
                      struct ug_deadline deadline, struct ug_strings *paths, struct ug_error *err);
/* The toolkit's shared libcudart, for a run on a real GPU; or NULL. */
const char *ug_real_runtime(struct ug_arena *arena, const struct ug_toolchain *tools,
                            struct ug_error *err);
