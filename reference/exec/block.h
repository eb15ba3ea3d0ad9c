/* reference/exec/block.h: the blocks of a launch, their warps and their barriers. */
#pragma once
#include "reference/exec/machine.h"

/* Those with ordinals from `next` to before `end`. One runs at a time, unless it waits for another.
 */
void ug_run_blocks(struct ug_machine *m, uint64_t next, uint64_t end);
