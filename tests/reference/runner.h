/* tests/reference/runner.h: runs one kernel of data/kernels.cu, which is compiled once. */
#pragma once
#include "reference/run/run.h"
#include "tests/reference/data/kernels.h"
#include "tests/test.h"

/* What is left out takes the default shown. */
struct request {
    enum kernel which;
    int v;
    int blocks, threads; /* 2 and 64; negative for 0 */
    uint64_t steps;      /* a million */
    struct ug_run_options options;
    bool may_fail;
};

int compile_kernels(void **state);
int free_kernels(void **state);

/* The run lives until the group ends. */
const struct ug_run *run_kernel(void *state, struct request request);
const struct ug_error *last_error(void *state);
#define RUN(...) run_kernel(*state, (struct request){__VA_ARGS__})
#define CHECKED(...) RUN(__VA_ARGS__, .options.check = true)

/* The line of kernels.cu that holds "[name]". */
int line_of(void *state, const char *name);
void assert_clean(const struct ug_run *run);
/* Of the first in the list. Returns it. */
const struct ug_finding *assert_first(void *state, const struct ug_findings *list,
                                      enum ug_cause cause, const char *line, const char *words);
#define ASSERT_FOUND(run, cause, line, words)                                                      \
    assert_first(*state, &(run)->findings, cause, line, words)

static inline double y_of(const struct ug_run *run, size_t i)
{
    return ug_array_at(&run->outputs[0], i);
}

static inline int k_of(const struct ug_run *run, size_t i)
{
    return (int)ug_array_at(&run->outputs[1], i);
}
