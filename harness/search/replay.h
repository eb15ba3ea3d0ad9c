/* harness/search/replay.h: a whole check of a witness's input. */
#pragma once
#include "harness/case/witness.h"
#include "harness/check/check.h"

/* As ug_check, for a choice that was made of the witness. */
void ug_replay(const struct ug_case_file *file, const struct ug_witness *witness,
               const struct ug_case_choice *choice, const struct ug_check_options *options,
               struct ug_result *result);
/* Whether the line of such a bug is found by trying repairs, which more elements tell apart. */
bool ug_is_sought_wider(enum ug_cause cause);
