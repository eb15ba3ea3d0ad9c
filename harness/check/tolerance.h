/* harness/check/tolerance.h: a gap that comes from a solver's tolerance or a machine constant. */
#pragma once
#include "harness/check/gap.h"

/* Gives the port the original's tolerances and epsilons. If that closes the gap, adds a finding
 * with the given cause and sets `closed`. */
bool ug_try_tolerances(struct ug_inquiry *inquiry, const struct ug_gap *gap, enum ug_cause cause,
                       bool *closed);
