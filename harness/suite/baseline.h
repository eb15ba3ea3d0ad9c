/* harness/suite/baseline.h: whether a case's error has grown since a stored run. */
#pragma once
#include "base/result.h"

/* Adds a regression for each output whose worst or mean ULP error on the port's path is more than
 * `factor` times the baseline's, or that again times the spread that repeats showed in either run.
 * Adds a warning for what the baseline does not cover. */
void ug_hold_to_baseline(struct ug_result *result, const struct ug_results *baseline,
                         double factor);
