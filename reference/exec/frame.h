/* reference/exec/frame.h: the registers and stack of each call. */
#pragma once
#include "reference/exec/machine.h"

/* NULL if the run had to stop. */
struct ug_frame *ug_push_frame(struct ug_machine *m, const struct ug_function *function,
                               struct ug_frame *caller, uint32_t lanes);
void ug_leave_frame(struct ug_machine *m, struct ug_frame *frame, uint32_t lanes);
/* Memory that lasts until the present call returns. */
uint64_t ug_allocate_on_stack(struct ug_machine *m, uint64_t size);
