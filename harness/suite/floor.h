/* harness/suite/floor.h: whether a case has visited enough of its code. */
#pragma once
#include "base/result.h"

/* Adds a regression for each side that has visited less than `percent` of its lines, or of its
 * branch directions, and one if the port has no coverage at all. A bug or an error is left alone:
 * it fails as it is, or else is expected. */
void ug_hold_to_coverage(struct ug_result *result, double percent);
