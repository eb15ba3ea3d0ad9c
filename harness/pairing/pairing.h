/* harness/pairing/pairing.h: the first runs of a whole program, which find what is to be compared.
 */
#pragma once
#include "harness/input/subject.h"
#include "harness/pairing/plan.h"

/* `plan` starts with its venue and result. Where the program has a fault, or cannot be judged, that
 * is among the result's findings or is the error, and there is no more to do. */
bool ug_make_plan(struct ug_plan *plan, struct ug_error *err);
/* Its checks and outputs are those of the plan so far. */
struct ug_subject ug_subject_of_plan(struct ug_plan *plan, const struct ug_whole_program *program);
