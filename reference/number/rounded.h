/* reference/number/rounded.h: MPFR that rounds each result as the program's types do. Unlike IEEE
 * it knows each rounding error, and can exempt some lines, the literals or the range. */
#pragma once
#include "reference/number/arith.h"

/* To `type`, or if `promoted` to the next wider one. */
void ug_round_to_type(struct ug_numbers *n, mpfr_ptr x, enum ug_type type,
                      enum ug_rounding rounding, bool promoted);
