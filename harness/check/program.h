/* harness/check/program.h: checks a whole program. */
#pragma once
#include "harness/input/options.h"
#include "harness/input/program.h"

/* As ug_check. */
void ug_check_program(const struct ug_whole_program *program,
                      const struct ug_check_options *options, struct ug_result *result);
