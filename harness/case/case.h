/* harness/case/case.h: a case file, parsed once and evaluated for each choice of params. */
#pragma once
#include "harness/case/spec.h"

/* `path` is a case file, or a folder that holds case.yaml. Never NULL: a failure is kept for
 * ug_case_evaluate to report. */
const struct ug_case_file *ug_case_open(struct ug_arena *arena, const char *path);

/* The name is set whatever happens. `file` must outlive the case. Free the case with
 * ug_arena_free(&loaded->arena), also after a failure. */
bool ug_case_evaluate(struct ug_case *loaded, const struct ug_case_file *file,
                      const struct ug_case_choice *choice, struct ug_error *err);

/* Both of those, for a caller with one choice to make. The case owns its file. */
bool ug_case_load(struct ug_case *loaded, const char *path, const struct ug_case_choice *choice,
                  struct ug_error *err);
