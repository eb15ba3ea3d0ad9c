/* harness/runs/native.h: runs of compiled code, on the GPU or the host. */
#pragma once
#include "harness/evidence/evidence.h"
#include "harness/runs/build.h"

/* Fills in the trial that its request describes. A fault in the user's code is no failure. */
bool ug_make_native(const struct ug_built *built, struct ug_trial *trial, struct ug_error *err);
/* That of the route of cases. */
bool ug_launch_side(const struct ug_built *built, struct ug_trial *trial, struct ug_error *err);
