/* harness/check/steps.h: the steps of a check, in their order. Each adds what it finds to the
 * result, and is false only if the case could not be run. */
#pragma once
#include "harness/check/inquiry.h"

/* build.c */
bool ug_choose_device(struct ug_inquiry *inquiry);
bool ug_build_sides(struct ug_inquiry *inquiry);
/* Makes the subjects, and fills the buffers that `setup` fills. */
bool ug_prepare_inputs(struct ug_inquiry *inquiry);

/* faults.c: what the checkers see in the port as written. */
bool ug_find_faults(struct ug_inquiry *inquiry);
/* faults.c: `launches_only`, in place of all that follows. */
bool ug_judge_launches(struct ug_inquiry *inquiry);
/* ladder.c: both sides at the first precision, and the reference that they give. */
bool ug_find_reference(struct ug_inquiry *inquiry);
/* unwritten.c */
bool ug_find_unwritten(struct ug_inquiry *inquiry);
/* logic.c: whether the two sides compute the same function. */
bool ug_judge_logic(struct ug_inquiry *inquiry);
/* unwritten.c: what the original never writes is not compared, and the result says so. */
bool ug_account_for_uncompared(struct ug_inquiry *inquiry);
/* device.c: the GPU's outputs, and whether rounding explains them. */
bool ug_judge_device(struct ug_inquiry *inquiry);
/* drift.c: why a faithful port is over budget. */
bool ug_judge_drift(struct ug_inquiry *inquiry);
/* outputs.c: the table of errors, and --dump. */
bool ug_measure_outputs(struct ug_inquiry *inquiry);

/* unlifted.c: `lift: false`, in place of all from ug_find_faults to ug_judge_drift. */
bool ug_judge_unlifted(struct ug_inquiry *inquiry);
/* full.c: the full size of a case whose small size passed or drifted. */
bool ug_judge_full_size(struct ug_inquiry *full, const struct ug_inquiry *small);
