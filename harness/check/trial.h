/* harness/check/trial.h: runs of either side, on the executor or natively. */
#pragma once
#include "harness/check/inquiry.h"

enum { UG_FIRST_PRECISION = 127 };

/* A run that is yet to be made, with the case's limits and deadline added to `options`. The
 * inquiry owns it. */
struct ug_trial *ug_trial(struct ug_inquiry *inquiry, enum ug_side side,
                          struct ug_run_options options);
/* One in MPFR, with the port's matched literals. */
struct ug_trial *ug_exact_trial(struct ug_inquiry *inquiry, enum ug_side side, int precision);
/* One in MPFR that rounds each result as the port's own types do. */
struct ug_trial *ug_rounded_trial(struct ug_inquiry *inquiry);

/* `trial` may be NULL. */
struct ug_task ug_trial_task(struct ug_trial *trial);
/* Makes the runs that are not NULL, side by side. False if one could not be made. */
bool ug_run_trials(struct ug_inquiry *inquiry, struct ug_trial *const *trials, size_t count);
#define UG_RUN(inquiry, ...)                                                                       \
    ug_run_trials(inquiry, (struct ug_trial *[]){__VA_ARGS__},                                     \
                  UG_COUNT(((struct ug_trial *[]){__VA_ARGS__})))
/* Makes the trial's error, if it has one, the inquiry's. */
bool ug_trial_ran(struct ug_inquiry *inquiry, const struct ug_trial *trial);
/* NULL unless the run was made and reached its end. */
const struct ug_array *ug_outputs_of(const struct ug_trial *trial);
/* Flags what the side's checked run never stored, in a run that was made before that one. */
void ug_share_unwritten(const struct ug_inquiry *inquiry, struct ug_trial *trial);
/* Frees a run's memory before the inquiry ends. */
void ug_discard(struct ug_trial *trial);

/* Finds, by another checked run, the line of the port that last stores an element. `place` is left
 * as it is if there is none. */
bool ug_find_last_store(struct ug_inquiry *inquiry, size_t k, size_t i, struct ug_place *place);

struct ug_build ug_build_of(const struct ug_inquiry *inquiry, enum ug_side side);

/* The port on the inquiry's device, or the original on the host. */
struct ug_native *ug_native(struct ug_inquiry *inquiry, enum ug_side side, int repeat);
struct ug_task ug_native_task(struct ug_native *native);
bool ug_native_ran(struct ug_inquiry *inquiry, const struct ug_native *native);
