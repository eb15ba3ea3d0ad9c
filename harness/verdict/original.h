/* harness/verdict/original.h: whether the original can serve as the reference. */
#pragma once
#include "harness/verdict/rule.h"

/* Asks for the original's checked run, and leaves what that never stores out of the reference.
 * NULL if the ruling must wait. */
const struct ug_trial *ug_check_original(const struct ug_grounds *given, struct ug_ruling *ruling);
