/* reference/exec/grid.h: one launch. */
#pragma once
#include "reference/exec/machine.h"

struct ug_crew;

/* The launch is one that a device accepts. Its numbering of blocks and threads is filled in here.
 */
void ug_run_grid(struct ug_machine *m, struct ug_crew *crew, struct ug_launch *launch);
