/* harness/case/flags.h: compiler flags, from the text that the user types. */
#pragma once
#include "base/error.h"
#include "base/job.h"

/* With `split`, the text is split at blanks, with quotes and backslashes as in a shell; otherwise
 * it is one argument. Nothing but the job's ${params} is expanded. Errors have no place. */
bool ug_add_flags(struct ug_arena *arena, struct ug_code *code, const char *text, bool split,
                  const struct ug_job *job, struct ug_error *err);
