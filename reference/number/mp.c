#include "reference/number/mp.h"

#include "reference/number/ties.h"

static size_t size(int precision)
{
    return sizeof(mpfr_exp_t) + ug_limb_count(precision) * sizeof(mp_limb_t);
}

UG_INLINE __mpfr_struct borrow(const struct ug_numbers *n, const struct ug_wide *x)
{
    uint64_t *digits = x->digits;
    return (__mpfr_struct){n->precision, signbit(x->value) ? -1 : 1, (mpfr_exp_t)digits[0],
                           digits + 1};
}

UG_INLINE __mpfr_struct to_fill(const struct ug_numbers *n, const struct ug_wide *x)
{
    return (__mpfr_struct){n->precision, 1, 0, (uint64_t *)x->digits + 1};
}

UG_INLINE void filled(struct ug_wide *x, mpfr_srcptr exact)
{
    *(uint64_t *)x->digits = exact->_mpfr_exp;
    x->value = ug_mp_nearest(exact, &x->is_wide);
}

static void widen(const struct ug_numbers *n, struct ug_wide *x)
{
    __mpfr_struct exact = to_fill(n, x);
    ug_mp_set_double(&exact, x->value);
    *(uint64_t *)x->digits = exact._mpfr_exp;
}

static void from_mpfr(const struct ug_numbers *n, struct ug_wide *x, mpfr_srcptr from)
{
    __mpfr_struct exact = to_fill(n, x);
    mpfr_set(&exact, from, MPFR_RNDN);
    filled(x, &exact);
}

static void to_mpfr(const struct ug_numbers *n, mpfr_ptr to, const struct ug_wide *x)
{
    __mpfr_struct exact = borrow(n, x);
    mpfr_set(to, &exact, MPFR_RNDN);
}

static int compare(struct ug_numbers *n, const struct ug_wide *a, const struct ug_wide *b)
{
    __mpfr_struct left = borrow(n, a), right = borrow(n, b);
    return ug_mp_compare(n, &left, &right);
}

const struct ug_digits ug_mp_digits = {0, size, widen, from_mpfr, to_mpfr, compare};

void ug_mp_operate(struct ug_numbers *n, const struct ug_fpop *op, struct ug_wide *result,
                   const struct ug_wide x[3], ug_mp_model *model)
{
    struct ug_mp operands[3];
    for (int k = 0; k < UG_MIN(op->count, 3); k++)
        operands[k] = (struct ug_mp){borrow(n, &x[k]), x[k].value, x[k].history, x[k].is_wide};
    __mpfr_struct exact = to_fill(n, result);
    result->is_wide = ug_mp_function(n, op, &exact, operands);
    if (model)
        model(n, op, &exact, result, x);
    filled(result, &exact);
}
