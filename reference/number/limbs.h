/* reference/number/limbs.h: MPFR values that borrow their limbs, so that none is ever allocated. */
#pragma once
#include "reference/number/arith.h"

/* An operand, as MPFR sees it. */
struct ug_mp {
    __mpfr_struct exact;
    double value; /* narrow */
    struct ug_history history;
    bool is_wide;
};

static inline size_t ug_limb_count(mpfr_prec_t precision)
{
    return (size_t)(precision + GMP_NUMB_BITS - 1) / GMP_NUMB_BITS;
}

/* Sets x, which has more than 53 bits, to a double. */
UG_INLINE void ug_mp_set_double(mpfr_ptr x, double value)
{
    uint64_t bits = ug_double_bits(value);
    size_t top = ug_limb_count(x->_mpfr_prec) - 1;
    x->_mpfr_sign = bits >> 63 ? -1 : 1;
    if (!isnormal(value)) {
        mpfr_set_d(x, value, MPFR_RNDN);
        return;
    }
    x->_mpfr_exp = (mpfr_exp_t)(bits >> 52 & 0x7ff) - 1022;
    x->_mpfr_d[0] = 0;
    for (size_t k = 1; k < top; k++)
        x->_mpfr_d[k] = 0;
    x->_mpfr_d[top] = bits << 11 | 1ULL << 63;
}

/* Exponents for which ug_nearest_magnitude is a normal double. */
enum { UG_USUAL_EXPONENT = 1000 };

/* The bits of the double nearest to a significand: its top limb, and any bits of the `rest`. */
UG_INLINE uint64_t ug_nearest_magnitude(mpfr_exp_t exponent, uint64_t top, uint64_t rest)
{
    uint64_t rounds_up = (top >> 10 & 1) & ((rest | (top & 0xbff)) != 0);
    return ((uint64_t)(exponent + 1021) << 52) + (top >> 11) + rounds_up;
}

/* The double nearest to x. `is_wide` is set if that is not x. */
UG_INLINE double ug_mp_nearest(mpfr_srcptr x, bool *is_wide)
{
    if (x->_mpfr_exp < -UG_USUAL_EXPONENT || x->_mpfr_exp > UG_USUAL_EXPONENT) {
        double nearest = mpfr_get_d(x, MPFR_RNDN);
        *is_wide |= mpfr_regular_p(x) && mpfr_cmp_d(x, nearest) != 0;
        return nearest;
    }
    size_t last = ug_limb_count(x->_mpfr_prec) - 1;
    uint64_t top = x->_mpfr_d[last], rest = 0;
    for (size_t k = 0; k < last; k++)
        rest |= x->_mpfr_d[k];
    *is_wide |= rest || (top & 0x7ff);
    return ug_double_of(ug_nearest_magnitude(x->_mpfr_exp, top, rest) |
                        (uint64_t)(x->_mpfr_sign < 0) << 63);
}
