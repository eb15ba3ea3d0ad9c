/* tests/bench/workloads.h: shipped cases, each beside the fastest way to do its work. */
#pragma once
#include "base/job.h"

struct workload {
    const char *name, *folder;
    const char *settings[3];
    const char *ten_times; /* the setting that makes ten times the elements */
    /* Both take the original's buffers, in the case file's order. */
    void (*native)(const struct ug_job *job, void *const *buffers);
    void (*by_hand)(const struct ug_job *job, void *const *buffers); /* in MPFR; may be NULL */
};

enum { PRECISION = 127, WORKLOAD_COUNT = 5 };
extern const struct workload workloads[WORKLOAD_COUNT];
