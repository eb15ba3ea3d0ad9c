/* reference/ptx/integer.c: computes the integer operations of ops.h. */
#include "reference/ptx/program.h"

static __int128 value_of(uint64_t bits, enum ug_type type)
{
    bits = ug_extend(bits, type);
    return ug_types[type].is_signed ? (__int128)(int64_t)bits : (__int128)bits;
}

/* Saturates if the instruction says so, and otherwise wraps. */
static uint64_t fit(const struct ug_insn *insn, __int128 value)
{
    enum ug_type type = insn->type;
    if (!(insn->flags & UG_SATURATE))
        return (uint64_t)value;
    int magnitude_bits = 8 * ug_types[type].size - ug_types[type].is_signed;
    __int128 highest = ((__int128)1 << magnitude_bits) - 1;
    __int128 lowest = ug_types[type].is_signed ? -highest - 1 : 0;
    return (uint64_t)(value > highest ? highest : UG_MAX(value, lowest));
}

static uint64_t low_bits(uint64_t count)
{
    return count >= 64 ? ~0ULL : (1ULL << count) - 1;
}

static uint64_t reverse(uint64_t bits, unsigned width)
{
    uint64_t reversed = 0;
    for (unsigned i = 0; i < width; i++)
        reversed = reversed << 1 | (bits >> i & 1);
    return reversed;
}

static uint64_t extract_field(uint64_t bits, unsigned at, unsigned length, enum ug_type type)
{
    unsigned width = 8 * ug_types[type].size;
    unsigned inside = at >= width ? 0 : UG_MIN(length, width - at);
    uint64_t field = inside ? bits >> at & low_bits(inside) : 0;
    bool negative =
        ug_types[type].is_signed && length && (bits >> UG_MIN(at + length - 1, width - 1) & 1);
    return negative ? field | ~low_bits(inside) : field;
}

static uint64_t insert_field(uint64_t field, uint64_t into, unsigned at, unsigned length)
{
    if (at >= 64)
        return into;
    uint64_t mask = low_bits(length) << at;
    return (into & ~mask) | (field << at & mask);
}

static uint64_t permute_bytes(uint64_t bytes, uint64_t selectors)
{
    uint64_t result = 0;
    for (int i = 0; i < 4; i++, selectors >>= 4) {
        uint64_t byte = bytes >> 8 * (selectors & 7) & 0xff;
        if (selectors & 8)
            byte = byte & 0x80 ? 0xff : 0;
        result |= byte << 8 * i;
    }
    return result;
}

static uint64_t truth_table(const uint64_t x[4])
{
    uint64_t result = 0;
    for (int row = 0; row < 8; row++)
        if (x[3] >> row & 1)
            result |=
                (row & 4 ? x[0] : ~x[0]) & (row & 2 ? x[1] : ~x[1]) & (row & 1 ? x[2] : ~x[2]);
    return result;
}

static uint64_t nth_set_bit(uint64_t mask, int base, int n)
{
    if (n == 0)
        return base >= 0 && base < 32 && (mask >> base & 1) ? (uint64_t)base : ~0ULL;
    int step = n > 0 ? 1 : -1;
    for (int at = base; at >= 0 && at < 32; at += step) {
        if (mask >> at & 1)
            n -= step;
        if (n == 0)
            return (uint64_t)at;
    }
    return ~0ULL;
}

static uint64_t highest_bit(const struct ug_insn *insn, __int128 value, unsigned width)
{
    uint64_t bits = (uint64_t)(value < 0 ? ~value : value);
    if (!bits)
        return UINT32_MAX;
    unsigned at = 63 - __builtin_clzll(bits);
    return insn->flags & UG_SATURATE ? width - 1 - at : at;
}

static uint64_t funnel(const struct ug_insn *insn, const uint64_t x[4])
{
    uint64_t count = insn->flags & UG_SATURATE ? UG_MIN(x[2], 32) : x[2] & 31;
    uint64_t both = x[1] << 32 | x[0];
    return insn->mode == UG_MODE_LEFT ? both << count >> 32 : both >> count;
}

static int outcome(__int128 a, __int128 b)
{
    return a < b ? UG_LESS : a == b ? UG_EQUAL : UG_GREATER;
}

uint64_t ug_integer_result(const struct ug_insn *insn, const uint64_t x[4])
{
    enum ug_type type = insn->type;
    unsigned width = 8 * ug_types[type].size;
    __int128 a = value_of(x[0], type), b = value_of(x[1], type);
    switch (insn->op) {
#define CASE(op, name, sources, properties, result)                                                \
    case UG_OP_##op:                                                                               \
        return (uint64_t)(result)&low_bits(UG_WIDENS & (properties) ? 2 * width : width);
        UG_INTEGER_OPS(CASE)
    }
    return 0;
}
