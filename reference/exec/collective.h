/* reference/exec/collective.h: shuffles, votes, matches, reductions and __syncwarp. */
#pragma once
#include "reference/exec/machine.h"

/* Does the group's, for the lanes whose members have all arrived with the same mask, and leaves the
 * others waiting. Members at other instructions count only if `anywhere`. False if no lane went on.
 */
bool ug_try_collective(struct ug_machine *m, struct ug_group *group, bool anywhere);
