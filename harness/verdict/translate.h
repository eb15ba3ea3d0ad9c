/* harness/verdict/translate.h: what a real GPU's error says about the user's code. */
#pragma once
#include "harness/verdict/rule.h"

/* Adds a finding for a run that did not finish, after `good_runs` that did. */
void ug_translate_fault(const struct ug_grounds *given, struct ug_ruling *ruling,
                        const struct ug_native_run *run, int good_runs);
