/* harness/runs/job.h: the inputs that a run is given. */
#pragma once
#include "harness/evidence/evidence.h"
#include "harness/runs/build.h"

/* The side's, or a copy in the arena if the request changes them. */
const struct ug_job *ug_job_of(struct ug_arena *arena, const struct ug_built *built,
                               const struct ug_request *request);
