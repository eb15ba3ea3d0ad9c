/* harness/check/golden.h: a stored array in place of an original. It is no exact value: whatever
 * made it rounded too. */
#pragma once
#include "harness/check/inquiry.h"

/* The subject's golden array, sorted if the subject is unordered. */
const struct ug_array *ug_golden_of(struct ug_inquiry *inquiry, const struct ug_subject *subject);

/* The format that the array was probably computed in. */
enum ug_type ug_golden_type(const struct ug_check *check);
/* How much storing it may have changed element i. */
double ug_golden_resolution(const struct ug_check *check, enum ug_type type, size_t i,
                            const struct ug_array *golden);

/* Allows for its storage, and for rounding on the way like the port's own in that format. */
void ug_add_golden_noise(struct ug_inquiry *inquiry, size_t k);
