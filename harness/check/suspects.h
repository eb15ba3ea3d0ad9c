/* harness/check/suspects.h: the lines behind a logic bug. */
#pragma once
#include "harness/check/gap.h"

/* Adds the worst element's two values, and the pattern of the wrong ones. */
void ug_note_gap(struct ug_inquiry *inquiry, struct ug_finding *finding, const struct ug_gap *gap);

/* Adds the finding, at the likeliest line. */
bool ug_report_logic(struct ug_inquiry *inquiry, const struct ug_gap *gap);
