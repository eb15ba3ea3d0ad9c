#include "reference/number/ieee.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

#include "reference/number/function.h"

static double smallest_normal(enum ug_type type)
{
    return ldexp(1, 1 - ug_types[type].max_exponent);
}

static double flush(enum ug_type type, double value)
{
    return fabs(value) < smallest_normal(type) ? copysign(0, value) : value;
}

void ug_set_rounding(enum ug_rounding rounding)
{
    static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    fesetround(modes[rounding]);
}

/* In the processor's own rounding mode. The volatiles pin the operation between the two switches.
 */
static double directed(int fn, const double x[3], enum ug_rounding rounding)
{
    volatile double operands[] = {x[0], x[1], x[2]}, result;
    ug_set_rounding(rounding);
    result = ug_function_double(fn, (double[]){operands[0], operands[1], operands[2]});
    ug_set_rounding(UG_NEAREST);
    return result;
}

static double sum_excess(double a, double b, double sum)
{
    double part = sum - a;
    return (a - (sum - part)) + (b - part);
}

/* For operands narrower than double, what the double result left out. Their products are exact. */
static double excess_of(int fn, const double x[3], double result)
{
    if (!isfinite(result))
        return 0;
    switch (fn) {
    case UG_FN_ADD:
        return sum_excess(x[0], x[1], result);
    case UG_FN_SUB:
        return sum_excess(x[0], -x[1], result);
    case UG_FN_FMA:
        return sum_excess(x[0] * x[1], x[2], result);
    case UG_FN_DIV:
        return isfinite(x[1]) ? fma(-result, x[1], x[0]) / x[1] : 0;
    case UG_FN_RCP:
        return isfinite(x[0]) ? fma(-result, x[0], 1) / x[0] : 0;
    case UG_FN_SQRT:
        return fma(-result, result, x[0]);
    default:
        return 0;
    }
}

static uint64_t basic(const struct ug_insn *insn, const double x[3], enum ug_rounding rounding)
{
    int fn = insn->mode;
    double result = ug_function_double(fn, x);
    bool zero_has_direction = rounding == UG_DOWN && result == 0;
    if (rounding && fn < UG_FN_CONVERT && (insn->type == UG_DOUBLE || zero_has_direction))
        result = directed(fn, x, rounding);
    if (insn->type == UG_DOUBLE)
        return ug_double_bits(result);
    return ug_encode(insn->type, result, excess_of(fn, x, result), rounding);
}

static double upper_half(double value)
{
    return ug_double_of(ug_double_bits(value) & ~0ULL << 32);
}

static double to_24_bits(double value)
{
    int exponent;
    double fraction = frexp(value, &exponent);
    return ldexp((float)fraction, exponent);
}

/* The sine unit takes turns, cut off after 25 binary places, so a tiny angle has a sine of 0. */
static double hardware_angle(double x)
{
    double turns = ug_float_of(ug_encode(UG_FLOAT, x * (float)(0.5 * M_1_PI), 0, UG_TOWARD_ZERO));
    return 2 * M_PI * remainder(trunc(turns * 0x1p25) * 0x1p-25, 1);
}

/* The logarithm unit works in fixed point, so near 1 few digits are right. */
static float hardware_log2(double x)
{
    return (float)(roundeven(log2(x) * 0x1p23) * 0x1p-23);
}

/* The steps that the hardware takes, each rounded correctly: its own tables are not published. */
static double approximate(const struct ug_insn *insn, const double x[3])
{
    if (insn->type == UG_DOUBLE) {
        bool coarse = insn->flags & UG_FTZ;
        double result =
            ug_function_double(insn->mode, (double[3]){coarse ? upper_half(x[0]) : x[0]});
        return coarse && !isnan(x[0]) ? upper_half(result) : isnan(x[0]) ? x[0] : result;
    }
    switch (insn->mode) {
    case UG_FN_DIV:
        return x[0] * (fabs(x[1]) > 0x1p126 && !(insn->flags & UG_FULL_RANGE)
                           ? 0 * (1 / x[1])
                           : to_24_bits(1 / x[1]));
    case UG_FN_SIN:
        return sin(hardware_angle(x[0]));
    case UG_FN_COS:
        return cos(hardware_angle(x[0]));
    case UG_FN_TAN:
        return tan(hardware_angle(x[0]));
    case UG_FN_EXP:
        return exp2((double)(float)(x[0] * (float)M_LOG2E));
    case UG_FN_EXP10:
        return exp2((double)(float)(x[0] * (float)(M_LN10 / M_LN2)));
    case UG_FN_POW:
        return exp2((double)(float)(x[1] * hardware_log2(x[0])));
    case UG_FN_LOG2:
        return hardware_log2(x[0]);
    case UG_FN_LOG:
        return hardware_log2(x[0]) * (float)M_LN2;
    case UG_FN_LOG10:
        return hardware_log2(x[0]) * (float)(M_LN2 / M_LN10);
    default:
        return ug_function_double(insn->mode, x);
    }
}

static uint64_t to_tf32(const struct ug_insn *insn, uint64_t bits)
{
    if (isnan(ug_float_of(bits)))
        return 0x7fffe000;
    if (insn->flags & UG_TIES_AWAY)
        bits += 0x1000;
    else if (insn->rounding == UG_NEAREST)
        bits += 0xfff + (bits >> 13 & 1);
    return bits & ~0x1fffULL;
}

static uint64_t library(struct ug_ieee mode, const struct ug_insn *insn, const double x[3],
                        bool approximated)
{
    const struct ug_function_info *info = &ug_functions[insn->mode];
    double result;
    if (approximated)
        result = approximate(insn, x);
    else if (insn->mode == UG_FN_NEXTAFTER)
        result =
            insn->type == UG_FLOAT ? nextafterf((float)x[0], (float)x[1]) : nextafter(x[0], x[1]);
    else if (insn->type == UG_FLOAT && info->in_float.one && !(insn->flags & UG_APPROX))
        result = info->arity == 1 ? info->in_float.one((float)x[0])
                                  : info->in_float.two((float)x[0], (float)x[1]);
    else
        result = ug_function_double(insn->mode, x);
    if (mode.direction) {
        double slack = ug_function_slack(insn->mode, approximated, insn->type, x, result);
        bool down = mode.direction == UG_DOWN || (mode.direction == UG_TOWARD_ZERO && result > 0);
        result += down ? -slack : slack;
    }
    return ug_encode(insn->type, result, 0, UG_NEAREST);
}

uint64_t ug_clamp_to_integer(long double whole, enum ug_type to, enum ug_type from)
{
    int width = 8 * ug_types[to].size, magnitude_bits = width - ug_types[to].is_signed;
    uint64_t highest = ~0ULL >> (64 - magnitude_bits);
    if (isnan(whole))
        return from == UG_DOUBLE || width == 64 ? 1ULL << (width - 1) : 0;
    if (whole >= 0)
        return whole >= highest ? highest : (uint64_t)whole;
    if (!ug_types[to].is_signed)
        return 0;
    return ug_truncate(-whole > highest ? ~highest : (uint64_t)(int64_t)whole, to);
}

static uint64_t from_integer(const struct ug_insn *insn, uint64_t bits, enum ug_rounding rounding)
{
    bits = ug_extend(bits, insn->from);
    __int128 whole = ug_types[insn->from].is_signed ? (__int128)(int64_t)bits : (__int128)bits;
    double nearest = ug_types[insn->from].is_signed ? (double)(int64_t)bits : (double)bits;
    return ug_encode(insn->type, nearest,
                     fabs(nearest) < 0x1p53 ? 0 : (double)(whole - (__int128)nearest), rounding);
}

static int class_of(enum ug_type type, double value)
{
    if (!isfinite(value))
        return isnan(value) ? UG_IS_NAN : UG_IS_INFINITE;
    return value == 0                            ? UG_IS_ZERO
           : fabs(value) < smallest_normal(type) ? UG_IS_SUBNORMAL
                                                 : UG_IS_NORMAL;
}

/* What .ftz flushes: a result that would be subnormal if it were rounded to full precision. */
static bool is_tiny(const struct ug_insn *insn, const double x[3], uint64_t result,
                    enum ug_rounding rounding)
{
    double size = fabs(ug_value_of(insn->type, result)), normal = smallest_normal(insn->type);
    if (size != normal || insn->mode > UG_FN_CONVERT || (insn->flags & UG_APPROX))
        return size < normal;
    double exact = ug_function_double(insn->mode, x);
    uint64_t doubled = ug_encode(insn->type, 2 * exact, excess_of(insn->mode, x, exact), rounding);
    return fabs(ug_value_of(insn->type, doubled)) < 2 * normal;
}

uint64_t ug_ieee_apply(struct ug_ieee mode, const struct ug_insn *insn, const uint64_t bits[3])
{
    enum ug_rounding rounding = insn->rounding ? insn->rounding : mode.direction;
    uint32_t flags = mode.exact ? 0 : insn->flags;
    if (insn->op == UG_OP_FROM_INTEGER)
        return from_integer(insn, bits[0], rounding);
    /* In a conversion, .ftz is about whichever side is a float, but none to half heeds it. */
    bool flushes_in = (flags & UG_FTZ) && (insn->from == insn->type ||
                                           (insn->from == UG_FLOAT && insn->type != UG_HALF));
    bool flushes_out = (flags & UG_FTZ) && (insn->type == UG_FLOAT || insn->from == insn->type);
    double x[3];
    for (int k = 0; k < 3; k++) {
        x[k] = ug_value_of(insn->from, bits[k]);
        x[k] = flushes_in ? flush(insn->from, x[k]) : x[k];
    }
    if (insn->op == UG_OP_FLOAT_COMPARE)
        return (insn->mode & ug_outcome(x[0], x[1])) != 0;
    if (insn->op == UG_OP_CLASSIFY)
        return (insn->mode & class_of(insn->from, x[0])) != 0;
    if (insn->op == UG_OP_TO_INTEGER)
        return ug_clamp_to_integer(ug_function_double(UG_FN_RINT + insn->rounding, x), insn->type,
                                   insn->from);
    if (insn->mode == UG_FN_TF32)
        return to_tf32(insn, bits[0]);
    uint64_t result = insn->mode < UG_FN_RSQRT && !(flags & UG_APPROX)
                          ? basic(insn, x, rounding)
                          : library(mode, insn, x, flags & UG_APPROX);
    if (flushes_out && is_tiny(insn, x, result, rounding))
        return result & 1ULL << (8 * ug_types[insn->type].size - 1);
    return result;
}
