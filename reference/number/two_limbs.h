/* reference/number/two_limbs.h: the four operations at 127 bits, rounded to nearest. They give what
 * MPFR gives, and keep their numbers in registers. Exponents must be far from overflow. */
#pragma once
#include "reference/number/lanes.h"

enum { UG_TWO_LIMBS_PRECISION = 127 };

#define UG_TOP_BIT (1ULL << 63)
#define UG_RARELY(condition) __builtin_expect(!!(condition), 0)

/* The significand is in [1/2, 1); or both its limbs are 0, and the exponent means nothing. */
struct ug_two_limbs {
    uint64_t high, low;
    int64_t exponent;
    uint64_t sign;   /* UG_TOP_BIT or 0 */
    uint64_t beyond; /* 0 if a result is exact; before it is rounded, if it ends with `low` */
};

UG_INLINE struct ug_two_limbs ug_round_limbs(struct ug_two_limbs x)
{
    uint64_t half = x.low & 1, up = half & ((x.beyond != 0) | x.low >> 1);
    x.beyond |= half;
    if (UG_RARELY(__builtin_add_overflow(x.low, up, &x.low)) && !++x.high) {
        x.high = UG_TOP_BIT;
        x.exponent++;
    }
    x.low &= ~1ULL;
    return x;
}

/* a * b + c, as its high limb and `low`. */
UG_INLINE uint64_t ug_limb_product(uint64_t a, uint64_t b, uint64_t c, uint64_t *low)
{
    unsigned __int128 product = (unsigned __int128)a * b;
    return (uint64_t)(product >> 64) + __builtin_add_overflow((uint64_t)product, c, low);
}

UG_INLINE struct ug_two_limbs ug_multiply_limbs(struct ug_two_limbs a, struct ug_two_limbs b)
{
    struct ug_two_limbs x = {.sign = a.sign ^ b.sign};
    if (UG_RARELY(!(a.high & b.high)))
        return x;
    if (!(b.high << 1 | b.low))
        return (struct ug_two_limbs){a.high, a.low, a.exponent + b.exponent - 1, x.sign};
    uint64_t third = 0, carried = 0;
    if (!a.low || !b.low) {
        carried = ug_limb_product(a.low | b.low, a.low ? b.high : a.high, 0, &third);
    } else {
        uint64_t first = ug_limb_product(a.low, b.low, 0, &x.beyond);
        uint64_t second = ug_limb_product(a.high, b.low, first, &third);
        first = ug_limb_product(a.low, b.high, third, &third);
        x.high = __builtin_add_overflow(first, second, &carried);
    }
    x.high += ug_limb_product(a.high, b.high, carried, &x.low);
    uint64_t shift = ~x.high >> 63;
    x.high = x.high << shift | (x.low >> 63 & shift);
    x.low = x.low << shift | (third >> 63 & shift);
    x.beyond |= third << shift;
    x.exponent = a.exponent + b.exponent - (int64_t)shift;
    return ug_round_limbs(x);
}

/* For `high` below the divisor. */
UG_INLINE uint64_t ug_limb_quotient(uint64_t high, uint64_t low, uint64_t divisor, uint64_t *rest)
{
    uint64_t quotient;
#ifdef __x86_64__
    __asm__("divq %4" : "=a"(quotient), "=d"(*rest) : "0"(low), "1"(high), "rm"(divisor) : "cc");
#else
    quotient = (uint64_t)(((unsigned __int128)high << 64 | low) / divisor);
    *rest = low - quotient * divisor;
#endif
    return quotient;
}

/* The next limb of a quotient, for a remainder below the divisor (Knuth's algorithm D). */
UG_INLINE uint64_t ug_next_limb(struct ug_two_limbs *remainder, struct ug_two_limbs divisor)
{
    uint64_t digit = UINT64_MAX, left, owed_low;
    bool has_plenty = false;
    if (UG_RARELY(remainder->high == divisor.high))
        has_plenty = __builtin_add_overflow(remainder->low, divisor.high, &left);
    else
        digit = ug_limb_quotient(remainder->high, remainder->low, divisor.high, &left);
    uint64_t owed = ug_limb_product(digit, divisor.low, 0, &owed_low);
    /* The digit is up to 2 too large. 1 is so common that a branch for it would be a poor guess. */
    for (int turn = 0; turn < 2; turn++) {
        uint64_t is_over = (!has_plenty) & ((left < owed) | ((left == owed) & (owed_low != 0)));
        if (turn && !UG_RARELY(is_over))
            break;
        digit -= is_over;
        has_plenty |= __builtin_add_overflow(left, divisor.high & -is_over, &left);
        owed -= __builtin_sub_overflow(owed_low, divisor.low & -is_over, &owed_low);
    }
    remainder->high = left - owed - (owed_low != 0);
    remainder->low = -owed_low;
    return digit;
}

UG_INLINE bool ug_limbs_are_less(struct ug_two_limbs a, struct ug_two_limbs b)
{
    return a.high < b.high || (a.high == b.high && a.low < b.low);
}

/* For a result that has a one above its limbs if `carry` is 1. */
UG_INLINE struct ug_two_limbs ug_round_with_carry(struct ug_two_limbs x, uint64_t carry)
{
    x.beyond |= x.low & carry;
    x.low = x.low >> carry | (x.high & carry) << 63;
    x.high = x.high >> carry | UG_TOP_BIT;
    x.exponent += (int64_t)carry;
    return ug_round_limbs(x);
}

/* `b` is not 0. */
UG_INLINE struct ug_two_limbs ug_divide_limbs(struct ug_two_limbs a, struct ug_two_limbs b)
{
    struct ug_two_limbs x = {.exponent = a.exponent - b.exponent, a.sign ^ b.sign};
    if (UG_RARELY(!a.high))
        return x;
    uint64_t has_one = !ug_limbs_are_less(a, b);
    a.high -= (b.high & -has_one) + __builtin_sub_overflow(a.low, b.low & -has_one, &a.low);
    if (b.low) {
        x.high = ug_next_limb(&a, b);
        x.low = ug_next_limb(&a, b);
        x.beyond = a.high | a.low;
    } else {
        x.high = ug_limb_quotient(a.high, a.low, b.high, &x.beyond);
        x.low = ug_limb_quotient(x.beyond, 0, b.high, &x.beyond);
    }
    return ug_round_with_carry(x, has_one);
}

/* `beyond` becomes the next limb, whose last bit also stands for all the rest. */
UG_INLINE struct ug_two_limbs ug_align_limbs(struct ug_two_limbs x, uint64_t shift)
{
    unsigned by = shift % 64;
    uint64_t first = x.high >> by, second = x.low >> by | x.high << 1 << (63 - by),
             third = x.low << 1 << (63 - by);
    if (!UG_RARELY(shift >= 64))
        return (struct ug_two_limbs){first, second, .beyond = third};
    if (shift < 128)
        return (struct ug_two_limbs){0, first, .beyond = second | (third != 0)};
    return (struct ug_two_limbs){.beyond = shift < 192 ? first | ((second | third) != 0) : 1};
}

/* Neither is 0, and `b` is no larger. */
UG_INLINE struct ug_two_limbs ug_add_smaller_limbs(struct ug_two_limbs a, struct ug_two_limbs b)
{
    bool adds = a.sign == b.sign;
    b = ug_align_limbs(b, (uint64_t)(a.exponent - b.exponent));
    if (adds) {
        uint64_t carry = __builtin_add_overflow(a.low, b.low, &a.low);
        carry = __builtin_add_overflow(a.high, carry, &a.high);
        carry |= __builtin_add_overflow(a.high, b.high, &a.high);
        a.beyond = b.beyond;
        return ug_round_with_carry(a, carry);
    }
    a.high -= b.high + __builtin_sub_overflow(a.low, b.low, &a.low);
    a.high -= __builtin_sub_overflow(a.low, b.beyond != 0, &a.low);
    a.beyond = -b.beyond;
    /* Only a difference that is exact loses a whole limb. */
    for (int limb = 0; UG_RARELY(!a.high); limb++) {
        if (limb == 2)
            return (struct ug_two_limbs){0};
        a = (struct ug_two_limbs){a.low, a.beyond, a.exponent - 64, a.sign};
    }
    int shift = __builtin_clzll(a.high);
    a.high = a.high << shift | a.low >> 1 >> (63 - shift);
    a.low = a.low << shift | a.beyond >> 1 >> (63 - shift);
    a.beyond <<= shift;
    a.exponent -= shift;
    return ug_round_limbs(a);
}

UG_INLINE struct ug_two_limbs ug_add_limbs(struct ug_two_limbs a, struct ug_two_limbs b)
{
    a.beyond = b.beyond = 0;
    if (UG_RARELY(!(a.high & b.high))) {
        b.sign &= b.high | a.sign;
        return a.high ? a : b;
    }
    if (a.exponent < b.exponent || (a.exponent == b.exponent && ug_limbs_are_less(a, b)))
        return ug_add_smaller_limbs(b, a);
    return ug_add_smaller_limbs(a, b);
}
