/* harness/runs/side.h: one side of a case, as a twin that runs on the buffers of a job. */
#pragma once
#include "harness/runs/venue.h"

/* It must not be moved while it is open. */
struct ug_side_twin {
    struct ug_arena arena;
    struct ug_twin twin;
    struct ug_whole_program program;
    struct ug_venue venue;
    struct ug_findings rounded_constants; /* see ug_lifted.warnings */
    UG_LIST(double) numbers;              /* the literals of its source */
    bool fast_math;
    bool is_stateless; /* a run of its code can leave nothing for the next */
};

/* Only the names and types of `job` count. Call ug_side_close either way. */
bool ug_side_open(struct ug_side_twin *side, const struct ug_means *means,
                  const struct ug_code *code, const struct ug_job *job, uint64_t seed,
                  struct ug_error *err);
void ug_side_close(struct ug_side_twin *side);

/* A fault in the user's code is a finding, and findings come ranked. Every run reports bad
 * launches, bad accesses, barrier faults and hangs; only a shipping run judges the stack. Outputs
 * that were never stored are flagged, not reported: the caller knows which ones matter.
 * An IEEE run's outputs have the job's types, the others' are UG_DOUBLE where those are floats.
 *
 * It fails only on what it cannot run: an unsupported instruction, the deadline, memory. Several
 * threads may call it at once. Call ug_run_free either way. */
bool ug_side_run(const struct ug_side_twin *side, const struct ug_job *job,
                 const struct ug_run_options *options, struct ug_run *run, struct ug_error *err);

/* Of a case, once ug_build_subject has begun. */
static inline struct ug_side_twin *ug_twin_of(const struct ug_built *built, enum ug_side side)
{
    return (struct ug_side_twin *)built->context + side;
}
