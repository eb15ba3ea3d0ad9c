/* harness/sweep/spec.h: what a sweep is asked, and what it finds. */
#pragma once
#include "gpu/sweep/source.h"
#include "harness/check/check.h"

/* Both ends are included. With -inf and inf for ends, so are the NaNs. */
struct ug_interval {
    double low, high;
};

struct ug_sweep_request {
    struct ug_sweep_text text; /* `reference` may be NULL: the expression itself */
    struct ug_interval x, y;
    double budget;  /* ULPs; NAN for none */
    size_t samples; /* where not every input can be taken */
    uint64_t seed;
    int precision; /* bits of the reference; 0 to choose */
    enum ug_device_choice device;
    int gpu_index, jobs;
    double timeout;            /* seconds for one expression */
    const atomic_bool *cancel; /* may be NULL */
};

struct ug_sweep_point {
    double x, y, got;
    double want; /* rounded to double */
    double ulp;
};

/* The values of x that share a sign and an exponent. */
struct ug_binade {
    uint64_t tested, over_budget;
    struct ug_sweep_point worst;
};

struct ug_sweep {
    struct ug_arena arena; /* owns everything below but the request's text */
    struct ug_sweep_request request;
    enum ug_verdict verdict; /* drift is over budget; undecided, a reference that did not settle */
    struct ug_error error;   /* where the verdict is UG_ERROR */
    const struct ug_device *device; /* NULL if emulated */
    const char *toolkit;
    bool has_y;
    bool exhaustive;       /* otherwise the worst is only a lower bound */
    double filter_seconds; /* of the GPU's pass over every x; 0 if there was none */
    int precision;
    struct ug_binade total;
    UG_LIST(struct ug_binade) binades; /* all of them, from -NaN up to +NaN */
    UG_LIST(const char *) remarks;
};
