/* harness/check/literals.h: constants that differ between the sides only in their last digits. */
#pragma once
#include "harness/check/gap.h"

/* Gives the port's literals the values that they stand for in the original, where that narrows the
 * gap, and puts a floor under what the long literals that are left could explain. Updates `gap`,
 * the port's exact run and inquiry->matched. */
bool ug_match_literals(struct ug_inquiry *inquiry, struct ug_gap *gap);

/* For sides with no gap above the floor: a finding if the floor is itself over budget. */
void ug_judge_floor(struct ug_inquiry *inquiry);
