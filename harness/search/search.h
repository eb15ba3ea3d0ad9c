/* harness/search/search.h: checks a case, and then looks for inputs on which it does worse. */
#pragma once
#include "harness/check/check.h"

/* ug_check, and a search if the options give it time. The result of a `bug` that it finds is that
 * of a whole check on the witness. */
void ug_check_and_search(const struct ug_case_file *file, const struct ug_case_choice *choice,
                         const struct ug_check_options *options, struct ug_result *result);
