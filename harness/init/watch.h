/* harness/init/watch.h: builds the program's twin, and runs it once with its launches recorded. */
#pragma once
#include "harness/init/pairing.h"
#include "harness/runs/visit.h"

/* False, with the reason, if it saw no launch of the kernels in question. Otherwise `err` has a
 * cause if the run was cut short. Free the visit's arena either way. */
bool ug_watch_program(struct ug_arena *arena, const struct ug_draft_request *request,
                      struct ug_twin_run *visit, struct ug_error *err);

/* "scale<double, 4>", for each template that was seen. */
struct ug_strings ug_seen_instances(struct ug_arena *arena, const struct ug_sightings *seen);
