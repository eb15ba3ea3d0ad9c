/* reference/ptx/integer.c: what each integer operation computes. */
#include "reference/ptx/program.h"

uint64_t ug_extend(uint64_t bits, enum ug_type type)
{
    int unused = 64 - 8 * ug_types[type].size;
    return ug_types[type].is_signed ? (uint64_t)((int64_t)(bits << unused) >> unused)
                                    : bits << unused >> unused;
}

static __int128 value_of(uint64_t bits, enum ug_type type)
{
    bits = ug_extend(bits, type);
    return ug_types[type].is_signed ? (__int128)(int64_t)bits : (__int128)bits;
}

static uint64_t saturate(__int128 value, enum ug_type type)
{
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

/* The operations whose result has the type of their operands. */
static uint64_t same_type_result(const struct ug_insn *insn, const uint64_t x[4])
{
    enum ug_type type = insn->type;
    unsigned width = 8 * ug_types[type].size;
    __int128 a = value_of(x[0], type), b = value_of(x[1], type);
    bool saturating = insn->flags & UG_SATURATE;
    switch (insn->op) {
    case UG_OP_ADD:
        return saturating ? saturate(a + b, type) : x[0] + x[1];
    case UG_OP_SUB:
        return saturating ? saturate(a - b, type) : x[0] - x[1];
    case UG_OP_MUL:
        return x[0] * x[1];
    case UG_OP_MUL_HIGH:
        return (uint64_t)((unsigned __int128)a * (unsigned __int128)b >> width);
    case UG_OP_MAD:
        return x[0] * x[1] + x[2];
    case UG_OP_DIV: /* A GPU does not fault on a zero divisor, and the value is unspecified. */
        return b ? (uint64_t)(a / b) : ~0ULL;
    case UG_OP_REM:
        return b ? (uint64_t)(a % b) : ~0ULL;
    case UG_OP_MIN:
        return (uint64_t)UG_MIN(a, b);
    case UG_OP_MAX:
        return (uint64_t)UG_MAX(a, b);
    case UG_OP_ABS:
        return (uint64_t)(a < 0 ? -a : a);
    case UG_OP_AND:
        return x[0] & x[1];
    case UG_OP_OR:
        return x[0] | x[1];
    case UG_OP_XOR:
        return x[0] ^ x[1];
    case UG_OP_SHL:
        return x[1] >= width ? 0 : x[0] << x[1];
    case UG_OP_SHR:
        return (uint64_t)(a >> UG_MIN(x[1], width));
    case UG_OP_FUNNEL:
        return funnel(insn, x);
    case UG_OP_POPC:
        return (uint64_t)__builtin_popcountll(x[0]);
    case UG_OP_CLZ:
        return x[0] ? __builtin_clzll(x[0]) - (64 - width) : width;
    case UG_OP_BREV:
        return reverse(x[0], width);
    case UG_OP_BFIND:
        return highest_bit(insn, a, width);
    case UG_OP_FNS:
        return nth_set_bit(x[0], (int32_t)x[1], (int32_t)x[2]);
    case UG_OP_BFE:
        return extract_field(x[0], x[1] & 0xff, x[2] & 0xff, type);
    case UG_OP_BFI:
        return insert_field(x[0], x[1], x[2] & 0xff, x[3] & 0xff);
    case UG_OP_PRMT:
        return permute_bytes(x[1] << 32 | x[0], x[2]);
    case UG_OP_LOP3:
        return truth_table(x);
    case UG_OP_RESIZE:
        return saturating ? saturate(value_of(x[0], insn->from), type)
                          : ug_extend(x[0], insn->from);
    case UG_OP_INDEX:
        return x[0] + (ug_extend(x[1], insn->from) << x[2]);
    default:
        return (insn->mode & (a < b ? UG_LESS : a == b ? UG_EQUAL : UG_GREATER)) != 0;
    }
}

uint64_t ug_integer_result(const struct ug_insn *insn, const uint64_t operands[4])
{
    if (insn->op == UG_OP_MUL_WIDE)
        return ug_truncate(ug_extend(operands[0], insn->type) * ug_extend(operands[1], insn->type),
                           ug_unsigned_type(2 * ug_types[insn->type].size));
    return ug_truncate(same_type_result(insn, operands), insn->type);
}
