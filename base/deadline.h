/* base/deadline.h: when long work must stop. */
#pragma once
#include <stdatomic.h>
#include <stdbool.h>

/* Zero-initialised, it never passes. */
struct ug_deadline {
    double at;                 /* on ug_now's clock; 0 for none */
    const atomic_bool *cancel; /* may be NULL; set by another thread or a signal handler */
};

/* Monotonic seconds. */
double ug_now(void);
bool ug_deadline_passed(struct ug_deadline deadline);
