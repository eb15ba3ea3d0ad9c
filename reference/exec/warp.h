/* reference/exec/warp.h: which lanes of a warp run next. */
#pragma once
#include "reference/exec/machine.h"

void ug_start_warp(struct ug_machine *m, struct ug_warp *warp, const struct ug_function *kernel,
                   uint32_t lanes, uint64_t params);
enum ug_progress ug_run_warp(struct ug_machine *m, struct ug_warp *warp);
