/* harness/sweep/sweep.h: the largest error of one expression over its arguments. */
#pragma once
#include "harness/sweep/spec.h"

void ug_binade_merge(struct ug_binade *into, const struct ug_binade *part);

/* Always gives a result. Free it with ug_arena_free(&sweep->arena). */
void ug_sweep(const struct ug_sweep_request *request, struct ug_sweep *sweep);

/* Sweeps CUDA's float functions against their documented bounds, side by side. `model` gives all
 * but the expressions, intervals and budgets. `pattern`, unless NULL, chooses functions by name,
 * as for fnmatch. The array lives in `arena`. */
struct ug_sweep *ug_sweep_library(struct ug_arena *arena, const struct ug_sweep_request *model,
                                  const char *pattern, size_t *count);
