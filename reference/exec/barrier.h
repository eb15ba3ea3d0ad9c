/* reference/exec/barrier.h: the barriers of a block. One without a count waits for every thread
 * that has not exited. One with a count waits for that many over 32 warps, however many threads
 * each has, and for ever if they do not come (PTX ISA, "bar, barrier"). */
#pragma once
#include "reference/exec/machine.h"

/* The group of the present warp is at one. */
void ug_reach_barrier(struct ug_machine *m, struct ug_group *group);
/* False if none is complete. */
bool ug_release_a_barrier(struct ug_machine *m, struct ug_block *block);
