/* reference/exec/interpret.h: the inner loop. */
#pragma once
#include "reference/exec/machine.h"

/* Runs a group until it reaches `stop`, should pause, or is at an instruction that needs the
 * scheduler. It is true in that last case. */
bool ug_interpret(struct ug_machine *m, struct ug_group *group, const struct ug_insn *stop);
