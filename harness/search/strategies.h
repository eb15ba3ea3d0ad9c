/* harness/search/strategies.h: the ways to find an input that shows a bug, a file each. */
#pragma once
#include "harness/search/hunt.h"

extern const struct ug_strategy ug_sizes, ug_values, ug_flips;

/* Fills in each knob's notable values, once the space has its literals. */
void ug_list_notable(struct ug_space *space);
