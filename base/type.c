#include "base/type.h"

#include <math.h>

const struct ug_type_info ug_types[UG_TYPE_COUNT] = {
    [UG_INT8] = {"int8_t", 1, true},
    [UG_INT16] = {"int16_t", 2, true},
    [UG_INT32] = {"int", 4, true},
    [UG_INT64] = {"int64_t", 8, true},
    [UG_UINT8] = {"uint8_t", 1},
    [UG_UINT16] = {"uint16_t", 2},
    [UG_UINT32] = {"unsigned", 4},
    [UG_UINT64] = {"uint64_t", 8},
    [UG_HALF] = {"half", 2, true, .precision = 11, .max_exponent = 15},
    [UG_BFLOAT16] = {"bfloat16", 2, true, .precision = 8, .max_exponent = 127},
    [UG_FLOAT] = {"float", 4, true, .precision = 24, .max_exponent = 127},
    [UG_DOUBLE] = {"double", 8, true, .precision = 53, .max_exponent = 1023},
};

double ug_decode(enum ug_type type, uint64_t bits)
{
    if (type == UG_DOUBLE)
        return ug_double_of(bits);
    if (type != UG_HALF)
        return ug_float_of(type == UG_FLOAT ? bits : bits << 16);
    double sign = bits & 0x8000 ? -1 : 1;
    if ((bits & 0x7c00) == 0x7c00)
        return bits & 0x3ff ? NAN : sign * INFINITY;
    return sign * 0x1p112 * ug_float_of((bits & 0x7fff) << 13);
}

/* Whether a magnitude that lies strictly between two neighbours goes to the larger. */
static bool directed_away(enum ug_rounding mode, bool negative)
{
    return mode == (negative ? UG_DOWN : UG_UP);
}

static uint64_t encode_double(double value, double excess, enum ug_rounding mode)
{
    bool outward = (excess < 0) == (bool)signbit(value);
    if (excess == 0 || mode == UG_NEAREST || !isfinite(value) ||
        outward != directed_away(mode, signbit(value)))
        return ug_double_bits(value);
    return ug_double_bits(nextafter(value, excess > 0 ? INFINITY : -INFINITY));
}

uint64_t ug_encode(enum ug_type type, double value, double excess, enum ug_rounding mode)
{
    if (type == UG_DOUBLE)
        return encode_double(value, excess, mode);
    const struct ug_type_info *info = &ug_types[type];
    int fraction_bits = info->precision - 1;
    uint64_t sign_bit = 1ULL << (8 * info->size - 1);
    uint64_t infinity = (2ULL * info->max_exponent + 1) << fraction_bits;
    bool negative = signbit(value);
    uint64_t sign = negative ? sign_bit : 0;
    if (isnan(value))
        return sign_bit - 1;
    if (isinf(value) || value == 0)
        return sign | (value == 0 ? 0 : infinity);

    uint64_t bits = ug_double_bits(fabs(value));
    /* Rounding to odd first makes the second rounding see which side the true value is on. */
    if (excess != 0 && !(bits & 1))
        bits += (excess < 0) == negative ? 1 : -1;
    int exponent = (int)(bits >> 52) - 1023, lowest = 1 - info->max_exponent;
    uint64_t significand = (bits & ((1ULL << 52) - 1)) | 1ULL << 52;
    int dropped = 52 - fraction_bits + (exponent < lowest ? lowest - exponent : 0);
    if (dropped > 62)
        dropped = 62;
    uint64_t kept = significand >> dropped, half = 1ULL << (dropped - 1);
    uint64_t rest = significand & (2 * half - 1);
    if (mode == UG_NEAREST)
        kept += rest > half || (rest == half && (kept & 1));
    else
        kept += rest && directed_away(mode, negative);
    if (exponent > lowest)
        kept += (uint64_t)(exponent - lowest) << fraction_bits;
    if (kept >= infinity)
        kept = mode == UG_NEAREST || directed_away(mode, negative) ? infinity : infinity - 1;
    return sign | kept;
}

double ug_ulp(enum ug_type type, double value)
{
    const struct ug_type_info *info = &ug_types[type];
    if (!info->precision)
        return 1;
    int exponent = (int)(ug_double_bits(value) >> 52 & 0x7ff) - 1023;
    if (exponent > info->max_exponent)
        exponent = info->max_exponent;
    if (exponent < 1 - info->max_exponent)
        exponent = 1 - info->max_exponent;
    exponent -= info->precision - 1;
    return ug_double_of(exponent >= -1022 ? (uint64_t)(exponent + 1023) << 52
                                          : 1ULL << (exponent + 1074));
}
