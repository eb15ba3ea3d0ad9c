/* reference/number/keys.h: floats that serve as the keys of a radix sort, in an exact run.
 *
 * Such a sort goes by the bits, so it cannot order two values that round alike. What is computed
 * from their order is then not what exact arithmetic would give. */
#pragma once
#include "reference/number/arith.h"

/* Of any integer operation. It counts if it takes the lowest digit of a float's bits. */
void ug_note_key(struct ug_numbers *n, struct ug_bit_work work, const struct ug_cell *x,
                 uint64_t result);
void ug_hand_in_keys(struct ug_numbers *worker);
/* See ug_run_facts.tied_keys. */
uint64_t ug_count_tied_keys(const struct ug_numbers *lead);
