/* harness/suite/baseline.h: whether a case's error has grown since a stored run. */
#pragma once
#include "base/result.h"

/* Adds a regression for each output whose worst or mean ULP error on the port's path is more than
 * `factor` times the baseline's, or that again times the spread that repeats showed in either run.
 * Adds a warning for each output that only one of them has. */
void ug_hold_to_baseline(struct ug_result *result, const struct ug_results *baseline,
                         double factor);

/* Whether the baseline has a result for any of the cases, which need only names, variants and
 * paths. */
bool ug_baseline_applies(const struct ug_results *baseline, const struct ug_results *cases);
/* The baseline's results that are of none of the cases. It still owns them. */
struct ug_results ug_baseline_strays(struct ug_arena *arena, const struct ug_results *baseline,
                                     const struct ug_results *cases);
