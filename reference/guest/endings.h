/* reference/guest/endings.h: host code that never ends, or ends where it should not. */
#pragma once
#include "reference/guest/statements.h"

/* As the hooks of the same names. */
void ug_mind_turns(struct ug_hook_site *site, uint64_t turns, uint64_t change);
void ug_mind_integers(struct ug_hook_site *site, uint32_t sign, int32_t a, int32_t b);

/* For a fault at this address, with the stack's top at `stack`. True if the thread has been given
 * more stack, and may go on. Otherwise it has reported any recursion that was the cause. */
bool ug_outlives_fault(uintptr_t address, uintptr_t stack);
/* False if it was as large already. */
bool ug_enlarge_stack(void);
