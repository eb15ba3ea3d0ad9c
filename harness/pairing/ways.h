/* harness/pairing/ways.h: the three ways to pair a program's values. Each adds the plan's outputs,
 * once the port's checked run has ended with no fault. */
#pragma once
#include "harness/pairing/plan.h"

/* What the port and the original print or write, in order. */
bool ug_pair_prints(struct ug_plan *plan, struct ug_error *err);
/* What meets in the program's own comparisons with its CPU version. There may be none. */
bool ug_pair_meetings(struct ug_plan *plan, struct ug_error *err);
/* Each result that the host reads, with itself. */
bool ug_pair_results(struct ug_plan *plan, struct ug_error *err);
