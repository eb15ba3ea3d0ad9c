/* harness/explain/suspects.h: the lines behind a logic bug. */
#pragma once
#include "harness/explain/explanation.h"

bool ug_explain_gap(struct ug_runs *runs, const struct ug_grounds *given,
                    struct ug_explanation *told, struct ug_error *err);
