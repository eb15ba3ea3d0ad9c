/* harness/search/tell.h: puts what a search found into a result. */
#pragma once
#include "harness/search/hunt.h"

/* `there` is the result on the hunt's witness, and `own` that on the case's input. */
void ug_tell_bug(const struct ug_hunt *hunt, const struct ug_result *own, struct ug_result *there);
/* Where the case's own input shows it. */
void ug_tell_own_bug(const struct ug_case_file *file, const struct ug_case_choice *choice,
                     struct ug_result *result);
/* `there` is the result on the point. `with_envelope` counts what other roundings gave there. */
void ug_tell_worst(const struct ug_hunt *hunt, const struct ug_point *point,
                   const struct ug_result *there, size_t output, bool with_envelope,
                   struct ug_result *result);
void ug_tell_search(const struct ug_hunt *hunt, const char *end, struct ug_result *result);
