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

/* All may be left out. The first three are for tests and developers. */
struct ug_pass_options {
    /* A pass that only optimises, or "all" of those. The shipping build keeps its passes, since
     * what it fuses depends on them. */
    const char *leave_out;
    const char *print_after; /* each time that this pass has run, the function goes to `listing` */
    FILE *listing;
    bool keeps_parsed; /* see ug_program */
};

/* Compiles its callees too. `depth` counts the callers that are waiting for it. */
void ug_compile_function(struct ug_function *function, const struct ug_pass_options *options,
                         int depth);
/* After a change to its `parsed` body, and before it has run. Its callers are compiled again too,
 * and the float operations of all these take new ids. */
void ug_compile_again(struct ug_function *function);
