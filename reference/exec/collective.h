/* reference/exec/collective.h: shuffles, votes, matches, reductions and __syncwarp. */
#pragma once
#include "reference/exec/machine.h"

/* Does the group's if all its members have arrived. Members at other instructions count only if
 * `anywhere`. */
bool ug_try_collective(struct ug_machine *m, struct ug_group *group, bool anywhere);
