/* harness/runs/record.h: a finished run as a file, for this build of the program alone. It holds
 * the outputs, facts, activity, constants and losses, but no findings and no tape. */
#pragma once
#include "reference/reference.h"

bool ug_record_write(const char *path, const struct ug_run *run, size_t output_count,
                     struct ug_error *err);
/* False, with `run` left empty, unless the file is whole. */
bool ug_record_read(const char *path, struct ug_run *run, size_t output_count);
