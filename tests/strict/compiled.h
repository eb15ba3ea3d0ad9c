/* tests/strict/compiled.h: kernels.cu, compiled once for a group of tests. */
#pragma once
#include <stdlib.h>

#include "base/file.h"
#include "reference/reference.h"
#include "tests/ptx/side.h"
#include "tests/strict/kernels.h"
#include "tests/test.h"

static struct ug_case loaded;
static struct ug_lifted analysis, shipping;
static const struct ug_program *program;
static const char *source;

static inline int compile(void **state)
{
    (void)state;
    static struct ug_error err;
    char folder[4096];
    snprintf(folder, sizeof folder, "%s/tests/strict", getenv("ULPGATE_SOURCE"));
    if (lift_side(&loaded, folder, UG_PORT, &analysis, &shipping, &err) &&
        (program = ug_program_load(&loaded.arena, &analysis, &shipping, &err)) &&
        (source = ug_file_read(&loaded.arena, ug_format(&loaded.arena, "%s/kernels.cu", folder),
                               1 << 20, NULL, &err)))
        return 0;
    print_error("%s:%d: %s\n", err.file, err.line, err.message);
    return -1;
}

static inline int free_case(void **state)
{
    (void)state;
    ug_arena_free(&loaded.arena);
    return 0;
}

static inline struct ug_job *job_for(enum kernel which, int blocks, int threads, int v)
{
    int params[] = {which, blocks, threads, v};
    for (size_t k = 0; k < UG_COUNT(params); k++)
        loaded.jobs[UG_PORT].params.items[k].bits = params[k];
    return &loaded.jobs[UG_PORT];
}
