/* harness/pairing/checked.h: a twin's checked run, or a quick word that it is too long. */
#pragma once
#include "harness/pairing/plan.h"

/* Makes its `checked` anew. One that was cut short still has the faults that it met. */
bool ug_plan_check(struct ug_plan *plan, enum ug_side twin, bool hooks_everything,
                   struct ug_error *err);
/* The last line that the run is known to have reached. */
struct ug_place ug_place_of_end(const struct ug_plan *plan, enum ug_side twin,
                                const struct ug_twin_run *visit);
