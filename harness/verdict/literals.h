/* harness/verdict/literals.h: which literals may stand for another value, and for which. */
#pragma once
#include "harness/verdict/constants.h"
#include "harness/verdict/rule.h"

/* It is unmatched, and the other side lacks it or has a near neighbour too: 3.14159265f may also
 * stand for M_PI. */
bool ug_is_in_doubt(const struct ug_grounds *given, enum ug_side side,
                    const struct ug_magnitude *literal);
/* How far a value may lie from a literal that stands for it, relative to that. */
double ug_reach_of(const struct ug_grounds *given, const struct ug_magnitude *literal);
