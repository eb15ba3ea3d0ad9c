/* harness/sweep/show.h: sweeps as text and as JSON. */
#pragma once
#include "harness/sweep/sweep.h"
#include "reports/text.h"

void ug_sweep_show(FILE *out, const struct ug_sweep *sweep, struct ug_text_style style);
/* A row for each. */
void ug_sweeps_show(FILE *out, const struct ug_sweep *sweeps, size_t count,
                    struct ug_text_style style);
void ug_sweeps_write_json(FILE *out, const struct ug_sweep *sweeps, size_t count);
