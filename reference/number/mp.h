/* reference/number/mp.h: digits in MPFR, for the systems that are built on it. */
#pragma once
#include "reference/number/limbs.h"

/* They are MPFR's exponent field, which also says zero, infinity and NaN, and then the limbs. */
extern const struct ug_digits ug_mp_digits;

/* Changes the `exact` result of an operation, which `result` is then made from. */
typedef void ug_mp_model(struct ug_numbers *n, const struct ug_fpop *op, mpfr_ptr exact,
                         struct ug_wide *result, const struct ug_wide x[3]);
/* ug_arith.operate, under a model of rounding or with NULL for none. */
void ug_mp_operate(struct ug_numbers *n, const struct ug_fpop *op, struct ug_wide *result,
                   const struct ug_wide x[3], ug_mp_model *model);
