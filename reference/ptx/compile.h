/* reference/ptx/compile.h: takes one function through the passes. */
#pragma once
#include <stdbool.h>
#include <stdio.h>

struct ug_function;
struct ug_pass;

/* In the order in which they run, ending with one that has no name. Some come several times. */
extern const struct ug_pass_info {
    const char *name;
    void (*run)(struct ug_pass *pass);
    bool only_optimises;
    enum { UG_IN_BOTH_BUILDS, UG_IN_ANALYSIS, UG_WHERE_PTXAS_FUSES } where;
} ug_passes[];

/* For tests and developers; all may be NULL. */
struct ug_pass_options {
    /* A pass that only optimises, or "all" of those. The shipping build keeps its passes, since
     * what it fuses depends on them. */
    const char *leave_out;
    const char *print_after; /* each time that this pass has run, the function goes to `listing` */
    FILE *listing;
};

/* Compiles its callees too. `depth` counts the callers that are waiting for it. */
void ug_compile_function(struct ug_function *function, const struct ug_pass_options *options,
                         int depth);
