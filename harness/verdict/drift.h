/* harness/verdict/drift.h: why a faithful port is over budget. Each cause is tried, by a run with
 * that one thing changed. */
#pragma once
#include "harness/verdict/comparison.h"

struct ug_drift {
    size_t output; /* the one that is furthest over budget */
    struct ug_errors errors;
    enum ug_cause cause;
    const char *cure;             /* what the run that showed the cause changed, or NULL */
    const struct ug_array *cured; /* its outputs */
};

/* The port's own rounding, modelled in MPFR, with the dataflow if lines are wanted. */
struct ug_request ug_model_run(const struct ug_grounds *given);
