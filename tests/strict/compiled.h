/* tests/strict/compiled.h: kernels.cu, compiled once for a group of tests. */
#pragma once
#include <stdlib.h>

#include "base/file.h"
#include "tests/side.h"
#include "tests/strict/kernels.h"
#include "tests/test.h"

static struct side port;
static const char *source;

static inline int compile(void **state)
{
    (void)state;
    static struct ug_error err;
    if (open_side(&port, "tests/strict", UG_PORT, &err) &&
        (source = ug_file_read(&port.loaded.arena, port.loaded.code[UG_PORT].files.items[0],
                               1 << 20, NULL, &err)))
        return 0;
    print_error("%s:%d: %s\n", err.file, err.line, err.message);
    return -1;
}

static inline int free_case(void **state)
{
    (void)state;
    close_side(&port);
    return 0;
}

static inline struct ug_job *job_for(enum kernel which, int blocks, int threads, int v)
{
    int params[] = {which, blocks, threads, v};
    for (size_t k = 0; k < UG_COUNT(params); k++)
        port.job->params.items[k].bits = params[k];
    return port.job;
}
