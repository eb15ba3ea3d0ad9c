/* reference/amend/propose.h: the amendments that would undo the slips which people make. */
#pragma once
#include "reference/amend/outline.h"
#include "reference/run/amendment.h"

/* For the instructions of the lines that `is_wanted` marks, by site. They have no words yet. `axes`
 * are those that some launch extends along, as bits. */
void ug_propose_changes(const struct ug_outline *outline, const bool *is_wanted, uint32_t axes,
                        const struct ug_lost_numbers *lost, struct ug_proposals *proposals);
