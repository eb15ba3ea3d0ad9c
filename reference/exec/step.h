/* reference/exec/step.h: any instruction that leaves its lanes together, in full generality. */
#pragma once
#include "reference/exec/machine.h"

void ug_step(struct ug_machine *m, uint32_t mask);
