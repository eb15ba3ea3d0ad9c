/* harness/explain/blame.h: which lines are to blame for drift, and what would mend it. Each remedy
 * is tried, by a run with that one thing changed. */
#pragma once
#include "harness/explain/explanation.h"

bool ug_explain_drift(struct ug_runs *runs, const struct ug_grounds *given,
                      struct ug_explanation *told, struct ug_error *err);
