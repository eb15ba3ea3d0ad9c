/* harness/sweep/engine.h: builds a sweep's code, and runs it on the GPU and in the executor. */
#pragma once
#include "harness/runs/side.h"
#include "harness/sweep/points.h"

/* Failures are set in sweep->error. */
struct ug_engine {
    struct ug_sweep *sweep;
    struct ug_deadline deadline;
    struct ug_arena arena; /* for all that the result does not keep */
    struct ug_toolchain tools;
    struct ug_domain domain;
    struct ug_code plain, native;
    struct ug_side_twin twin; /* of `plain` */
    bool has_filter;
    struct ug_place loss; /* where the reference had to round a value; no line if it never did */
};

/* Call ug_engine_stop either way. */
bool ug_engine_start(struct ug_engine *engine);
void ug_engine_stop(struct ug_engine *engine);

/* Sets `got`, by the GPU if there is one. */
bool ug_engine_evaluate(struct ug_engine *engine, struct ug_points points);
/* Sets `want` and `ulp`, by MPFR. */
bool ug_engine_judge(struct ug_engine *engine, struct ug_points points, int precision);

/* The worst point of each part of the domain, with `ulp` as the GPU judged it, and the part's
 * counts. Needs the filter. */
bool ug_engine_filter(struct ug_engine *engine, struct ug_points *worst, struct ug_binade **parts);
