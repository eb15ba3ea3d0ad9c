/* reference/exec/compute.h: the instructions that make one result from registers, with its tag. */
#pragma once
#include "reference/exec/machine.h"

/* The present instruction, for these lanes. */
void ug_compute(struct ug_machine *m, uint32_t mask);
/* What the present atomic makes of x[0] in memory and its operands, in a storage that `is_shared`.
 */
struct ug_cell ug_compute_update(struct ug_machine *m, uint32_t lane, struct ug_cell x[3],
                                 bool is_shared);
