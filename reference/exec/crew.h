/* reference/exec/crew.h: running the blocks of a launch on several threads. */
#pragma once
#include "reference/exec/machine.h"

bool ug_may_share_blocks(const struct ug_machine *m);
/* Runs the launch's blocks from `first` on, with as many threads as their work is worth. */
void ug_share_blocks(struct ug_machine *m, uint64_t first, uint64_t steps_a_block);

/* Around changes that neighbouring blocks might make at once. They cost a lone machine nothing. */
void ug_lock_memory(const struct ug_machine *m);
void ug_unlock_memory(const struct ug_machine *m);
/* ug_make_room, for a worker. */
void ug_crew_make_room(struct ug_machine *m);
/* Visits the workers, and then their lead. */
void ug_each_machine(struct ug_machine *m, void (*visit)(struct ug_machine *));
