/* harness/runs/recall.h: the original's slow runs are kept in the cache. They are found again while
 * its code, its inputs and this program are unchanged, so editing the port costs none. */
#pragma once
#include "harness/evidence/evidence.h"
#include "harness/runs/build.h"

/* These fill the trial's `run` and `native`. A cache that cannot be used only costs time. */
bool ug_execute_or_recall(const struct ug_built *built, struct ug_trial *trial,
                          struct ug_error *err);
bool ug_run_or_recall(const struct ug_built *built, const struct ug_build *build,
                      const struct ug_native_options *options, struct ug_trial *trial,
                      struct ug_error *err);
