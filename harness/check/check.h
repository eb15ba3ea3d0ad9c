/* harness/check/check.h: checks one case, going between the verdict and the runs that it needs. */
#pragma once
#include "base/deadline.h"
#include "harness/case/case.h"
#include "harness/input/options.h"

/* Always gives a result: a case that cannot be run has the verdict UG_ERROR. Free it with
 * ug_arena_free(&result->arena). Safe to call from several threads at once. */
void ug_check(const struct ug_case_file *file, const struct ug_case_choice *choice,
              const struct ug_check_options *options, struct ug_result *result);
