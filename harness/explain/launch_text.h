/* harness/explain/launch_text.h: what the source says of a launch. The host's integers are not
 * traced, so a grid is followed by its names, back to the line that computes it. */
#pragma once
#include "harness/input/subject.h"
#include "reference/run/amendment.h"

/* Words each proposal for a launch, moves it to the line that it is about, and makes it less rare
 * where the text itself looks like the slip. `after` is then the whole change, and `before` NULL.
 */
void ug_read_launches(struct ug_arena *arena, const struct ug_subject *subject,
                      struct ug_proposals proposals);
