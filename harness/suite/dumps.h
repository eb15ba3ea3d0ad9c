/* harness/suite/dumps.h: two arrays compared, where there is no code to run. */
#pragma once
#include "base/array.h"
#include "base/result.h"

struct ug_dump {
    const char *path;
    const char *column; /* or NULL */
    enum ug_type type;  /* of a raw or text file; UG_TYPE_COUNT to work it out */
};

/* Within budget is UG_PASS and over it UG_DRIFT, for their exit statuses alone. An empty budget
 * means the nearest value: half a ULP. `output` gives the name, shape and budget. Both functions
 * always give a result, to be freed with ug_arena_free(&result->arena). */
void ug_compare_arrays(const struct ug_array *got, const struct ug_array *want,
                       const struct ug_output *output, struct ug_result *result);
void ug_compare_dumps(struct ug_dump got, struct ug_dump want, struct ug_budget budget,
                      struct ug_result *result);
