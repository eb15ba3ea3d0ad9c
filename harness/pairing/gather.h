/* harness/pairing/gather.h: one side's run, as the verdict knows runs, from a visit of its twin. */
#pragma once
#include "harness/pairing/plan.h"

/* Everything but the outputs. */
void ug_gather_facts(const struct ug_plan *plan, enum ug_side side, const struct ug_twin_run *visit,
                     struct ug_run *run);
/* One array for each of the plan's outputs, in the arena. NULL if the run ended without giving one
 * of them at all, though no test of the program's had failed. */
struct ug_array *ug_gather_outputs(struct ug_arena *arena, const struct ug_plan *plan,
                                   enum ug_side side, const struct ug_twin_run *visit,
                                   const struct ug_run_options *options);
/* Of a recorded run: the part of the dataflow that is the side's, or the lines that stored its
 * outputs. */
void ug_gather_record(const struct ug_plan *plan, enum ug_side side,
                      const struct ug_twin_run *visit, const struct ug_run_options *options,
                      struct ug_run *run);
