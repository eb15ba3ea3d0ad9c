/* reference/reference.h: runs lifted PTX under a choice of number system. */
#pragma once
#include "reference/ptx/load.h"
#include "reference/run/run.h"

/* A fault in the user's code is a finding, and findings come ranked. Every run reports bad
 * launches, bad accesses, barrier faults and hangs; only a shipping run judges the stack. Outputs
 * that were never stored are flagged, not reported: the caller knows which ones matter.
 * An IEEE run's outputs have the job's types, the others' are UG_DOUBLE where those are floats.
 *
 * A fault in the user's code is no failure. It fails only on what it cannot run: an unsupported
 * instruction, the deadline, memory. Call ug_run_free either way. */
bool ug_execute(const struct ug_program *program, const struct ug_job *job,
                const struct ug_run_options *options, struct ug_run *run, struct ug_error *err);
