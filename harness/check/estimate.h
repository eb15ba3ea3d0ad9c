/* harness/check/estimate.h: a case that cannot end in its time says so within seconds. */
#pragma once
#include "harness/check/inquiry.h"

/* Makes the port's checked run. If that proves long, a sample of its blocks is timed first, and
 * the case is refused where the whole check would far outlast its timeout. */
bool ug_check_unless_too_long(struct ug_inquiry *inquiry);
