#include "reference/number/special.h"

#include <math.h>

#include "base/arena.h"

enum { GUARD_BITS = 32, MAX_NEWTON_STEPS = 200, MAX_SHIFT = 1 << 24 };

static void init_guarded(mpfr_ptr work, mpfr_srcptr result)
{
    mpfr_init2(work, mpfr_get_prec(result) + GUARD_BITS);
}

static int deliver(mpfr_ptr result, mpfr_ptr work, mpfr_rnd_t rounding)
{
    int inexact = mpfr_set(result, work, rounding);
    mpfr_clear(work);
    return inexact | 1;
}

int ug_mp_rcp(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return mpfr_ui_div(result, 1, x, rounding);
}

/* MPFR gives +infinity for -0, where CUDA keeps the sign. */
int ug_mp_rsqrt(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return mpfr_zero_p(x) ? ug_mp_rcp(result, x, rounding) : mpfr_rec_sqrt(result, x, rounding);
}

int ug_mp_rcbrt(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return mpfr_rootn_si(result, x, -3, rounding);
}

int ug_mp_rhypot(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding)
{
    mpfr_t work;
    init_guarded(work, result);
    mpfr_hypot(work, x, y, MPFR_RNDN);
    ug_mp_rcp(work, work, MPFR_RNDN);
    return deliver(result, work, rounding);
}

int ug_mp_lgamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    int sign;
    return mpfr_lgamma(result, &sign, x, rounding);
}

int ug_mp_logb(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    if (mpfr_regular_p(x))
        return mpfr_set_si(result, mpfr_get_exp(x) - 1, rounding);
    return mpfr_set_d(result, logb(mpfr_get_d(x, rounding)), rounding);
}

static long small_integer(mpfr_srcptr n)
{
    long value = mpfr_get_si(n, MPFR_RNDN);
    return UG_MAX(-MAX_SHIFT, UG_MIN(value, MAX_SHIFT));
}

int ug_mp_ldexp(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding)
{
    return mpfr_mul_2si(result, x, small_integer(y), rounding);
}

int ug_mp_jn(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding)
{
    return mpfr_jn(result, small_integer(x), y, rounding);
}

int ug_mp_yn(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding)
{
    return mpfr_yn(result, small_integer(x), y, rounding);
}

static void set_sqrt_pi(mpfr_ptr work)
{
    mpfr_const_pi(work, MPFR_RNDN);
    mpfr_sqrt(work, work, MPFR_RNDN);
}

/* Past 10^4, exp(x^2) would leave MPFR's range; the asymptotic series converges fast there. */
int ug_mp_erfcx(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    mpfr_t work, term;
    init_guarded(work, result);
    init_guarded(term, result);
    if (mpfr_nan_p(x) || mpfr_cmp_ui(x, 10000) < 0) {
        mpfr_sqr(term, x, MPFR_RNDN);
        mpfr_exp(term, term, MPFR_RNDN);
        mpfr_erfc(work, x, MPFR_RNDN);
        mpfr_mul(work, work, term, MPFR_RNDN);
    } else {
        ug_mp_rcp(term, x, MPFR_RNDN);
        mpfr_set(work, term, MPFR_RNDN);
        for (long k = 1; k < mpfr_get_prec(work) / 16 + 2; k++) {
            mpfr_mul_d(term, term, 0.5 - (double)k, MPFR_RNDN);
            mpfr_div(term, term, x, MPFR_RNDN);
            mpfr_div(term, term, x, MPFR_RNDN);
            mpfr_add(work, work, term, MPFR_RNDN);
        }
        set_sqrt_pi(term);
        mpfr_div(work, work, term, MPFR_RNDN);
    }
    mpfr_clear(term);
    return deliver(result, work, rounding);
}

int ug_mp_normcdf(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    mpfr_t work;
    init_guarded(work, result);
    mpfr_sqrt_ui(work, 2, MPFR_RNDN);
    mpfr_div(work, x, work, MPFR_RNDN);
    mpfr_neg(work, work, MPFR_RNDN);
    mpfr_erfc(work, work, MPFR_RNDN);
    mpfr_div_2ui(work, work, 1, MPFR_RNDN);
    return deliver(result, work, rounding);
}

/* Solves erf(root) = y for |y| <= 1/2, or erfc(root) = y for 0 < y <= 1/2, by Newton's method.
 * The second works on logarithms, where the tail is nearly a parabola. */
static void solve_error_function(mpfr_ptr root, mpfr_srcptr y, bool complement)
{
    mpfr_t value, step, slope;
    mpfr_inits2(mpfr_get_prec(root), value, step, slope, (mpfr_ptr)NULL);
    mpfr_set(root, y, MPFR_RNDN);
    if (complement) {
        mpfr_log(root, y, MPFR_RNDN);
        mpfr_neg(root, root, MPFR_RNDN);
        mpfr_sqrt(root, root, MPFR_RNDN);
    }
    for (int i = 0; i < MAX_NEWTON_STEPS; i++) {
        if (complement) {
            mpfr_erfc(value, root, MPFR_RNDN);
            mpfr_div(step, y, value, MPFR_RNDN);
            mpfr_log(step, step, MPFR_RNDN);
            mpfr_mul(step, step, value, MPFR_RNDN);
        } else {
            mpfr_erf(value, root, MPFR_RNDN);
            mpfr_sub(step, value, y, MPFR_RNDN);
        }
        mpfr_sqr(slope, root, MPFR_RNDN);
        mpfr_exp(slope, slope, MPFR_RNDN);
        mpfr_mul(step, step, slope, MPFR_RNDN);
        set_sqrt_pi(slope);
        mpfr_mul(step, step, slope, MPFR_RNDN);
        mpfr_div_2ui(step, step, 1, MPFR_RNDN);
        mpfr_sub(root, root, step, MPFR_RNDN);
        if (!mpfr_regular_p(step) || !mpfr_regular_p(root) ||
            mpfr_get_exp(step) < mpfr_get_exp(root) - mpfr_get_prec(root) * 3 / 4)
            break;
    }
    mpfr_clears(value, step, slope, (mpfr_ptr)NULL);
}

int ug_mp_erfcinv(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    mpfr_t work, y;
    init_guarded(work, result);
    mpfr_init2(y, mpfr_get_prec(x) + 2);
    bool mirrored = !mpfr_nan_p(x) && mpfr_cmp_ui(x, 1) > 0;
    if (mirrored)
        mpfr_ui_sub(y, 2, x, MPFR_RNDN);
    else
        mpfr_set(y, x, MPFR_RNDN);
    if (mpfr_nan_p(y) || mpfr_sgn(y) <= 0) {
        mpfr_set_d(work, mpfr_zero_p(y) ? INFINITY : NAN, MPFR_RNDN);
    } else if (mpfr_cmp_d(y, 0.5) <= 0) {
        solve_error_function(work, y, true);
    } else {
        mpfr_ui_sub(y, 1, y, MPFR_RNDN);
        solve_error_function(work, y, false);
    }
    mpfr_setsign(work, work, mirrored, MPFR_RNDN);
    mpfr_clear(y);
    return deliver(result, work, rounding);
}

int ug_mp_erfinv(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    mpfr_t work, rest;
    init_guarded(work, result);
    mpfr_init2(rest, mpfr_get_prec(x) + 2);
    mpfr_abs(rest, x, MPFR_RNDN);
    if (!mpfr_nan_p(x) && mpfr_cmp_d(rest, 0.5) <= 0) {
        solve_error_function(work, rest, false);
    } else {
        mpfr_ui_sub(rest, 1, rest, MPFR_RNDN);
        ug_mp_erfcinv(work, rest, MPFR_RNDN);
    }
    mpfr_copysign(work, work, x, MPFR_RNDN);
    mpfr_clear(rest);
    return deliver(result, work, rounding);
}

int ug_mp_normcdfinv(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    mpfr_t work, factor;
    init_guarded(work, result);
    mpfr_init2(factor, UG_MAX(mpfr_get_prec(x), mpfr_get_prec(work)));
    mpfr_mul_2ui(factor, x, 1, MPFR_RNDN);
    ug_mp_erfcinv(work, factor, MPFR_RNDN);
    mpfr_sqrt_ui(factor, 2, MPFR_RNDN);
    mpfr_mul(work, work, factor, MPFR_RNDN);
    mpfr_neg(work, work, MPFR_RNDN);
    mpfr_clear(factor);
    return deliver(result, work, rounding);
}

/* The power series, whose terms all have one sign. Past 10^4 it overflows every float type. */
static int bessel_i(mpfr_ptr result, mpfr_srcptr x, unsigned long order, mpfr_rnd_t rounding)
{
    mpfr_t work, term;
    init_guarded(work, result);
    init_guarded(term, result);
    mpfr_pow_ui(term, x, order, MPFR_RNDN);
    mpfr_div_2ui(term, term, order, MPFR_RNDN);
    if (mpfr_nan_p(x) || mpfr_cmpabs_ui(x, 10000) > 0)
        mpfr_mul_d(term, term, mpfr_nan_p(x) ? NAN : INFINITY, MPFR_RNDN);
    mpfr_set(work, term, MPFR_RNDN);
    for (unsigned long k = 1;
         mpfr_regular_p(term) && mpfr_get_exp(term) > mpfr_get_exp(work) - mpfr_get_prec(work);
         k++) {
        mpfr_mul(term, term, x, MPFR_RNDN);
        mpfr_mul(term, term, x, MPFR_RNDN);
        mpfr_div_ui(term, term, 4 * k * (k + order), MPFR_RNDN);
        mpfr_add(work, work, term, MPFR_RNDN);
    }
    mpfr_clear(term);
    return deliver(result, work, rounding);
}

int ug_mp_bessel_i0(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return bessel_i(result, x, 0, rounding);
}

int ug_mp_bessel_i1(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return bessel_i(result, x, 1, rounding);
}
