/* harness/check/translate.h: what a real GPU's error says about the user's code. */
#pragma once
#include "harness/check/inquiry.h"

/* Adds a finding for a run that did not finish, after `good_runs` that did. */
void ug_translate_fault(struct ug_inquiry *inquiry, const struct ug_native_run *run, int good_runs);
