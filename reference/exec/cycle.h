/* reference/exec/cycle.h: proves early that a loop around a barrier never ends. */
#pragma once
#include "reference/exec/machine.h"

/* Call after each barrier, with one of the block's warps as the present one. */
void ug_watch_for_cycle(struct ug_machine *m, struct ug_block *block);
