/* reference/ptx/fast.h: the instructions that the interpreter has a case of its own for.
 *
 * A row is X(form, operation, condition, result). An instruction takes the first form whose
 * condition holds of its `type`, `from`, `mode`, `size` in bytes, `is_signed` and number of
 * `operands`. The result is the register's 64 bits, in terms of the sources a, b and c and of
 * `mode`, and is written so that a loop over it vectorises. */
#pragma once
#include <math.h>

#include "base/type.h"

// clang-format off
/* Not for integer operations with flags. A comparison's a and b are swapped to fit a row. */
#define UG_FAST_INTEGER_FORMS(X) \
    X(MOV,          MOV,      true,                          a) \
    X(SELECT,       SELECT,   true,                          c ? a : b) \
    X(LOW32,        EXTRACT,  size == 4 && !mode,            (uint32_t)a) \
    X(WIDEN32,      RESIZE,   size == 8 && from == UG_INT32, (uint64_t)(int32_t)a) \
    X(ADD32,        ADD,      size == 4,                     (uint32_t)(a + b)) \
    X(ADD64,        ADD,      size == 8,                     a + b) \
    X(SUB32,        SUB,      size == 4,                     (uint32_t)(a - b)) \
    X(SUB64,        SUB,      size == 8,                     a - b) \
    X(MUL32,        MUL,      size == 4,                     (uint32_t)((uint32_t)a * (uint32_t)b)) \
    X(MUL64,        MUL,      size == 8,                     a * b) \
    X(MAD32,        MAD,      size == 4,                     (uint32_t)((uint32_t)a * (uint32_t)b + (uint32_t)c)) \
    X(MUL_WIDE_S32, MUL_WIDE, type == UG_INT32,              (uint64_t)((int64_t)(int32_t)a * (int32_t)b)) \
    X(MUL_WIDE_U32, MUL_WIDE, type == UG_UINT32,             (uint64_t)(uint32_t)a * (uint32_t)b) \
    X(AND,          AND,      true,                          a & b) \
    X(OR,           OR,       true,                          a | b) \
    X(XOR,          XOR,      true,                          a ^ b) \
    X(SHL32,        SHL,      size == 4,                     (uint32_t)((a << (b & 63)) & -(uint64_t)(b < 32))) \
    X(SHL64,        SHL,      size == 8,                     (a << (b & 63)) & -(uint64_t)(b < 64)) \
    X(SHR_UNSIGNED, SHR,      size >= 4 && !is_signed,       (a >> (b & 63)) & -(uint64_t)(b < 64)) \
    X(SHR_S32,      SHR,      type == UG_INT32,              (uint32_t)((int32_t)a >> UG_MIN((uint32_t)b, 31U))) \
    X(MIN_S32,      MIN,      type == UG_INT32,              (uint32_t)UG_MIN((int32_t)a, (int32_t)b)) \
    X(MAX_S32,      MAX,      type == UG_INT32,              (uint32_t)UG_MAX((int32_t)a, (int32_t)b)) \
    X(DIV_S32,      DIV,      type == UG_INT32,              ug_quotient_s32(a, b)) \
    X(DIV_U32,      DIV,      type == UG_UINT32,             ug_quotient_u32(a, b)) \
    X(REM_S32,      REM,      type == UG_INT32,              (uint32_t)((a - ug_quotient_s32(a, b) * b) | -(uint64_t)!b)) \
    X(REM_U32,      REM,      type == UG_UINT32,             (uint32_t)((a - ug_quotient_u32(a, b) * b) | -(uint64_t)!b)) \
    X(INDEX_S32,    INDEX,    from == UG_INT32,              a + ((uint64_t)(int32_t)b << c)) \
    X(INDEX,        INDEX,    true,                          a + (b << c)) \
    X(EQUAL,             COMPARE, mode == UG_EQUAL,                                    a == b) \
    X(UNEQUAL,           COMPARE, mode == (UG_LESS | UG_GREATER),                      a != b) \
    X(LESS_S32,          COMPARE, mode == UG_LESS && type == UG_INT32,                 (int32_t)a < (int32_t)b) \
    X(AT_LEAST_S32,      COMPARE, mode == (UG_GREATER | UG_EQUAL) && type == UG_INT32, (int32_t)a >= (int32_t)b) \
    X(LESS_S64,          COMPARE, mode == UG_LESS && type == UG_INT64,                 (int64_t)a < (int64_t)b) \
    X(AT_LEAST_S64,      COMPARE, mode == (UG_GREATER | UG_EQUAL) && type == UG_INT64, (int64_t)a >= (int64_t)b) \
    X(LESS_UNSIGNED,     COMPARE, mode == UG_LESS && !is_signed,                       a < b) \
    X(AT_LEAST_UNSIGNED, COMPARE, mode == (UG_GREATER | UG_EQUAL) && !is_signed,       a >= b)

/* These have no result: their cases are written out. */
#define UG_FAST_CONTROL_FORMS(X) \
    X(JUMP,    BRANCH, operands == 0, ) \
    X(BRANCH,  BRANCH, operands == 1, ) \
    X(NOTE_WAY, NOTE_WAY, true, )

/* Only for IEEE arithmetic that rounds to nearest, with no flag but UG_FUSIBLE. */
#define UG_FAST_FLOAT_FORMS(X) \
    UG_FAST_FORMS_OF(X, F32, UG_FLOAT, float, fmaf, sqrtf, 31) \
    X(F32_OF_F64, FLOAT, type == UG_FLOAT && from == UG_DOUBLE && mode == UG_FN_CONVERT, ug_float_bits((float)ug_double_of(a))) \
    X(F64_OF_F32, FLOAT, type == UG_DOUBLE && from == UG_FLOAT && mode == UG_FN_CONVERT, ug_double_bits((double)ug_float_of(a))) \
    UG_FAST_FORMS_OF(X, F64, UG_DOUBLE, double, fma, sqrt, 63)
#define UG_FAST_FORMS_OF(X, F, TYPE, t, fused, root, sign) \
    X(ADD_##F,     FLOAT,         type == (TYPE) && mode == UG_FN_ADD,  ug_##t##_bits(ug_##t##_of(a) + ug_##t##_of(b))) \
    X(SUB_##F,     FLOAT,         type == (TYPE) && mode == UG_FN_SUB,  ug_##t##_bits(ug_##t##_of(a) - ug_##t##_of(b))) \
    X(MUL_##F,     FLOAT,         type == (TYPE) && mode == UG_FN_MUL,  ug_##t##_bits(ug_##t##_of(a) * ug_##t##_of(b))) \
    X(DIV_##F,     FLOAT,         type == (TYPE) && mode == UG_FN_DIV,  ug_##t##_bits(ug_##t##_of(a) / ug_##t##_of(b))) \
    X(FMA_##F,     FLOAT,         type == (TYPE) && mode == UG_FN_FMA,  ug_##t##_bits(fused(ug_##t##_of(a), ug_##t##_of(b), ug_##t##_of(c)))) \
    X(NEG_##F,     FLOAT,         type == (TYPE) && mode == UG_FN_NEG,  a ^ 1ULL << (sign)) \
    X(ABS_##F,     FLOAT,         type == (TYPE) && mode == UG_FN_ABS,  a & ((1ULL << (sign)) - 1)) \
    X(SQRT_##F,    FLOAT,         type == (TYPE) && mode == UG_FN_SQRT, ug_##t##_bits(root(ug_##t##_of(a)))) \
    X(COMPARE_##F, FLOAT_COMPARE, type == (TYPE),                       UG_OUTCOME_IN(mode, ug_##t##_of(a), ug_##t##_of(b))) \
    X(F##_OF_S32,  FROM_INTEGER,  type == (TYPE) && from == UG_INT32,   ug_##t##_bits((t)(int32_t)a))

#define UG_FAST_FORMS(X) UG_FAST_INTEGER_FORMS(X) UG_FAST_CONTROL_FORMS(X) UG_FAST_FLOAT_FORMS(X)
#define UG_FAST_NUMBER(form, ...) UG_FAST_##form,
/* The last two are what a run puts in the place of others. */
enum ug_fast { UG_FAST_NONE, UG_FAST_FORMS(UG_FAST_NUMBER) UG_FAST_WIDE, UG_FAST_TAGGED_MOV };
// clang-format on

/* Through double, which is exact for 32 bits and, unlike integer division, has a vector form. A
 * zero divisor gives all ones, as on the GPU. */
static inline __attribute__((always_inline)) uint64_t ug_quotient_s32(uint64_t a, uint64_t b)
{
    int32_t divisor = (int32_t)b,
            plain = (int32_t)b + (int32_t)((divisor == 0) * 1 + (divisor == -1) * 2);
    uint32_t quotient = (uint32_t)(int32_t)((double)(int32_t)a / plain);
    return divisor == 0 ? UINT32_MAX : divisor == -1 ? -quotient : quotient;
}

static inline __attribute__((always_inline)) uint64_t ug_quotient_u32(uint64_t a, uint64_t b)
{
    return b ? (uint32_t)(int64_t)((double)(uint32_t)a / (uint32_t)(b + !b)) : UINT32_MAX;
}
