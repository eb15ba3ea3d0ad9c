/* harness/check/recall.h: the original's slow runs are kept in the cache. They are found again
 * while its lifted code, its inputs and this program are unchanged, so editing the port costs none.
 */
#pragma once
#include "harness/check/inquiry.h"

/* Each sets `ran`, and `run` or `error`. A cache that cannot be read or written only costs time. */
void ug_execute_or_recall(struct ug_trial *trial);
void ug_run_or_recall(struct ug_native *native);
