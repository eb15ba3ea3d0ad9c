/* harness/check/original.h: whether the lifted original can serve as the reference. */
#pragma once
#include "harness/check/inquiry.h"

/* Makes inquiry->checked[UG_ORIGINAL], unless it exists. */
bool ug_check_original(struct ug_inquiry *inquiry);

/* Adds a finding if the original has a fault, or if its native run is further from the lifted one
 * than rounding explains. Runs nothing while the native run is within budget of the reference,
 * unless the reference is `in_doubt`. */
bool ug_guard_original(struct ug_inquiry *inquiry, bool in_doubt);
