/* harness/check/ladder.h: raises the precision until each side agrees with itself. */
#pragma once
#include "harness/check/gap.h"

/* Ends when both sides have settled and either agree, or differ at 511 bits or more: `gap` then
 * says where. A side that never settles is a finding. */
bool ug_climb(struct ug_inquiry *inquiry, struct ug_gap *gap);

/* Whether two runs of one side took the same trajectory. */
bool ug_same_activity(const struct ug_run *lower, const struct ug_run *upper);
