/* tests/bench/yardsticks.h: the times that a workload's runs are set against, in CPU seconds. */
#pragma once
#include <stdio.h>
#include <stdlib.h>

#include "harness/case/case.h"
#include "reference/run/tape.h"
#include "tests/bench/workloads.h"

enum { REPEATS = 3 };

static inline void require(bool succeeded, const struct ug_error *err)
{
    if (succeeded)
        return;
    fprintf(stderr, "%s:%d: %s\n", err->file, err->line, err->message);
    exit(EXIT_FAILURE);
}

double cpu_seconds(void);
void load_workload(struct ug_case *loaded, const struct workload *workload, bool enlarged);

/* The best of the repeats. Like a run, each is given fresh memory for its outputs. */
double time_limit(const struct ug_case *loaded, void (*work)(const struct ug_job *, void *const *));
/* For code too long to write again by hand: a run's MPFR calls alone, in a tight loop. */
double time_tape(const struct ug_tape *tape);
