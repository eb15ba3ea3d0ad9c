/* harness/sweep/sweep.h: the largest error of one expression over its arguments. */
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

void ug_binade_merge(struct ug_binade *into, const struct ug_binade *part);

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

/* Always gives a result. Free it with ug_arena_free(&sweep->arena). */
void ug_sweep(const struct ug_sweep_request *request, struct ug_sweep *sweep);

/* Sweeps CUDA's float functions against their documented bounds, side by side. `model` gives all
 * but the expressions, intervals and budgets. `pattern`, unless NULL, chooses functions by name,
 * as for fnmatch. The array lives in `arena`. */
struct ug_sweep *ug_sweep_library(struct ug_arena *arena, const struct ug_sweep_request *model,
                                  const char *pattern, size_t *count);
