/* reference/exec/step.h: the instructions that leave their lanes together, but for loads and
 * stores. */
#pragma once
#include "reference/exec/machine.h"

void ug_step_lanes(struct ug_machine *m, uint32_t mask);
