/* reference/number/special.h: the functions of C and CUDA that MPFR lacks, in MPFR's style.
 * Each is good to the result's precision but for a few bits. */
#pragma once
#include <mpfr.h>
#include <stdbool.h>

typedef int ug_unary(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding);
typedef int ug_binary(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding);

ug_unary ug_mp_rcp, ug_mp_rsqrt, ug_mp_rcbrt, ug_mp_lgamma, ug_mp_logb, ug_mp_erfcx, ug_mp_normcdf,
    ug_mp_erfinv, ug_mp_erfcinv, ug_mp_normcdfinv, ug_mp_bessel_i0, ug_mp_bessel_i1;
ug_binary ug_mp_rhypot, ug_mp_ldexp, ug_mp_jn, ug_mp_yn;
