/* reference/number/ties.h: functions in MPFR, with what the code meant where it counts on rounding.
 *
 * Adding a magic constant rounds to an integer. In a system that settles ties, what is left when
 * three quarters of the bits cancel is taken for the rounding of a true tie: a sum is then zero, a
 * comparison equal and a floor whole. Without that, floor(i * dx / dx) never settles. */
#pragma once
#include "reference/number/limbs.h"

/* `result` is not one of the operands. True if it was rounded. */
bool ug_mp_function(struct ug_numbers *n, const struct ug_fpop *op, mpfr_ptr result,
                    const struct ug_mp x[3]);
/* For a sum that MPFR has just made of these operands. */
void ug_mp_settle_sum(struct ug_numbers *n, const struct ug_fpop *op, mpfr_ptr result,
                      const struct ug_mp x[]);
int ug_mp_compare(struct ug_numbers *n, mpfr_srcptr a, mpfr_srcptr b);
