/* harness/pairing/checksum.h: integers that a program's source expects of its results. */
#pragma once
#include "harness/pairing/plan.h"

/* Whether the number that is tested for at this place may be right for one input only, when the
 * user has chosen the input. */
bool ug_may_be_for_other_input(struct ug_plan *plan, struct ug_place test, double number);
/* Whether the test's own line calls what it tests a checksum or a hash. That is no CPU version. */
bool ug_is_called_checksum(struct ug_plan *plan, struct ug_place test);
