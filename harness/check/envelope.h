/* harness/check/envelope.h: how far rounding, and the order of atomics, can move each element. */
#pragma once
#include "harness/check/gap.h"

/* Centred on the side's exact run. It starts from the runs that exist, and makes more only while
 * something lies outside it. */
struct ug_envelope *ug_envelope(struct ug_inquiry *inquiry, enum ug_side side);
void ug_envelope_add(struct ug_envelope *envelope, const struct ug_array *outputs);

/* The elements that no run explains. */
bool ug_find_outside(struct ug_envelope *envelope, const struct ug_array *outputs,
                     struct ug_gap *outside);
/* By the runs made so far. */
bool ug_is_outside(const struct ug_envelope *envelope, size_t k, const struct ug_array *got,
                   size_t i);
double ug_envelope_radius(const struct ug_envelope *envelope, size_t k, size_t i);

/* Makes all the usual runs. */
bool ug_envelope_complete(struct ug_envelope *envelope);
/* Tries other orders, where the port has atomics. */
bool ug_envelope_try_orders(struct ug_envelope *envelope);
/* Whether the order alone moved an output by more than its budget. */
bool ug_order_breaks_budget(const struct ug_envelope *envelope);
/* The worst errors of output k over the runs, under `full_envelope`. */
struct ug_errors ug_envelope_errors(const struct ug_envelope *envelope, size_t k);

/* Takes one more run on the device into each subject's spread. */
void ug_widen_spread(struct ug_inquiry *inquiry, const struct ug_array *outputs);
