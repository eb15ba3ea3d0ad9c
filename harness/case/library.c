/* harness/case/library.c: what expressions know of <math.h>, <float.h>, <limits.h> and <stdint.h>.
 */
#include <float.h>
#include <limits.h>
#include <math.h>

#include "harness/case/syntax.h"

static double scale(double x, double exponent)
{
    return ldexp(x, (int)fmax(fmin(exponent, 1e4), -1e4));
}

static float scale_float(float x, float exponent)
{
    return (float)scale(x, exponent);
}

/* lgamma itself writes to a global. */
static double log_gamma(double x)
{
    int sign;
    return lgamma_r(x, &sign);
}

static float log_gamma_float(float x)
{
    int sign;
    return lgammaf_r(x, &sign);
}

static double is_nan(double x)
{
    return isnan(x) != 0;
}

static double is_infinite(double x)
{
    return isinf(x) != 0;
}

static double is_finite(double x)
{
    return isfinite(x) != 0;
}

static double has_sign(double x)
{
    return signbit(x) != 0;
}

// clang-format off
#define UNARY(name) {#name, .unary = (name), .unary_float = name##f}
#define BINARY(name) {#name, .binary = (name), .binary_float = name##f}

const struct ug_math_function ug_math_functions[] = {
    UNARY(sin), UNARY(cos), UNARY(tan), UNARY(asin), UNARY(acos), UNARY(atan), BINARY(atan2),
    UNARY(sinh), UNARY(cosh), UNARY(tanh), UNARY(asinh), UNARY(acosh), UNARY(atanh),
    UNARY(exp), UNARY(exp2), UNARY(exp10), UNARY(expm1), BINARY(pow),
    UNARY(log), UNARY(log2), UNARY(log10), UNARY(log1p), UNARY(logb),
    UNARY(sqrt), UNARY(cbrt), BINARY(hypot), UNARY(erf), UNARY(erfc), UNARY(tgamma),
    UNARY(j0), UNARY(j1), UNARY(y0), UNARY(y1),
    UNARY(floor), UNARY(ceil), UNARY(trunc), UNARY(round), UNARY(rint), UNARY(nearbyint),
    UNARY(fabs), BINARY(fmod), BINARY(remainder), BINARY(copysign), BINARY(nextafter),
    BINARY(fmin), BINARY(fmax), BINARY(fdim),
    {"lgamma", log_gamma, log_gamma_float},
    {"ldexp", .binary = scale, .binary_float = scale_float},
    {"scalbn", .binary = scale, .binary_float = scale_float},
    {"fma", .ternary = fma, .ternary_float = fmaf},
    {"lround", round, roundf, .result = UG_INT64},
    {"llround", round, roundf, .result = UG_INT64},
    {"lrint", rint, rintf, .result = UG_INT64},
    {"llrint", rint, rintf, .result = UG_INT64},
    {"ilogb", logb, logbf, .result = UG_INT32},
    {"isnan", is_nan, .result = UG_INT32},
    {"isinf", is_infinite, .result = UG_INT32},
    {"isfinite", is_finite, .result = UG_INT32},
    {"signbit", has_sign, .result = UG_INT32},
    {0},
};

#define REAL(name) {#name, sizeof(name) == 4 ? UG_FLOAT : UG_DOUBLE, {.real = (name)}}
#define SIGNED(name) {#name, sizeof(name) == 4 ? UG_INT32 : UG_INT64, {.whole = (name)}}
#define UNSIGNED(name) {#name, sizeof(name) == 4 ? UG_UINT32 : UG_UINT64, {.bits = (name)}}

const struct ug_math_constant ug_math_constants[] = {
    REAL(M_PI), REAL(M_PI_2), REAL(M_PI_4), REAL(M_1_PI), REAL(M_2_PI), REAL(M_2_SQRTPI),
    REAL(M_E), REAL(M_LOG2E), REAL(M_LOG10E), REAL(M_LN2), REAL(M_LN10),
    REAL(M_SQRT2), REAL(M_SQRT1_2), REAL(INFINITY), REAL(NAN), REAL(HUGE_VAL), REAL(HUGE_VALF),
    REAL(FLT_MIN), REAL(FLT_MAX), REAL(FLT_EPSILON), REAL(FLT_TRUE_MIN),
    REAL(DBL_MIN), REAL(DBL_MAX), REAL(DBL_EPSILON), REAL(DBL_TRUE_MIN),
    SIGNED(FLT_MANT_DIG), SIGNED(FLT_DIG), SIGNED(FLT_MIN_EXP), SIGNED(FLT_MAX_EXP),
    SIGNED(DBL_MANT_DIG), SIGNED(DBL_DIG), SIGNED(DBL_MIN_EXP), SIGNED(DBL_MAX_EXP),
    SIGNED(FLT_MIN_10_EXP), SIGNED(FLT_MAX_10_EXP), SIGNED(DBL_MIN_10_EXP), SIGNED(DBL_MAX_10_EXP),
    SIGNED(FLT_RADIX), SIGNED(CHAR_BIT), SIGNED(SCHAR_MIN), SIGNED(SCHAR_MAX), SIGNED(UCHAR_MAX),
    SIGNED(SHRT_MIN), SIGNED(SHRT_MAX), SIGNED(USHRT_MAX),
    SIGNED(INT_MIN), SIGNED(INT_MAX), UNSIGNED(UINT_MAX),
    SIGNED(LONG_MIN), SIGNED(LONG_MAX), UNSIGNED(ULONG_MAX),
    SIGNED(LLONG_MIN), SIGNED(LLONG_MAX), UNSIGNED(ULLONG_MAX),
    SIGNED(INT8_MIN), SIGNED(INT8_MAX), SIGNED(UINT8_MAX),
    SIGNED(INT16_MIN), SIGNED(INT16_MAX), SIGNED(UINT16_MAX),
    SIGNED(INT32_MIN), SIGNED(INT32_MAX), UNSIGNED(UINT32_MAX),
    SIGNED(INT64_MIN), SIGNED(INT64_MAX), UNSIGNED(UINT64_MAX),
    {"true", UG_INT32, {1}}, {"false", UG_INT32, {0}},
    {0},
};
// clang-format on
