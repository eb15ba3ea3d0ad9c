/* reference/exec/access.h: loads, stores and atomics, for the lanes of a warp at once. */
#pragma once
#include "reference/exec/machine.h"

/* The present instruction, for these lanes. */
void ug_access_load(struct ug_machine *m, uint32_t mask);
void ug_access_store(struct ug_machine *m, uint32_t mask);
void ug_access_atomic(struct ug_machine *m, uint32_t mask);
