/* reference/number/double.h: every float as a double, for the systems that are built on that. */
#pragma once
#include "reference/number/arith.h"

extern const struct ug_digits ug_double_digits;

/* 0 for an operand that the operation lacks. */
static inline double ug_get_double(const struct ug_wide *x)
{
    return x->digits ? copysign(ug_double_of(*(const uint64_t *)x->digits), x->value) : 0;
}

static inline void ug_set_double(struct ug_wide *x, double value)
{
    x->value = value;
    *(uint64_t *)x->digits = ug_double_bits(fabs(value));
}

/* Changes a warp's results of plain float arithmetic. */
typedef void ug_perturb(struct ug_numbers *n, double results[UG_LANES]);

/* ug_arith.apply and ug_arith.operate. `perturb` may be NULL. */
void ug_double_apply(struct ug_numbers *n, const struct ug_fpop *op,
                     const struct ug_registers *file, uint32_t mask, ug_perturb *perturb);
void ug_double_operate(struct ug_numbers *n, const struct ug_fpop *op, struct ug_wide *result,
                       const struct ug_wide x[3]);
