/* reference/number/pool.c: the entries behind tags, their pairing, and their collection. */
#include "reference/number/pool.h"

#include <stdlib.h>

enum { SHARE = 16 * UG_WIDE_RESERVE, MAX_ENTRIES = UG_PAIR_BIT, TAGS_SCANNED_PER_ENTRY = 8 };

/* A pair holds only smaller pairs, which bounds every walk over them. */
static ug_tag within(const struct ug_wide *wide, ug_tag tag, unsigned size)
{
    while (ug_is_pair(tag) && ug_entry(wide, tag)->history.pair_size >= size)
        tag = ug_entry(wide, tag)->parts[0];
    return tag;
}

ug_tag ug_wide_join(struct ug_wide *wide, ug_tag low, ug_tag high, unsigned size)
{
    low = within(wide, low, size);
    high = within(wide, high, size);
    if (low == high && !ug_is_pair(low))
        return low;
    ug_tag tag = ug_new_entry(wide);
    struct ug_entry *entry = ug_entry(wide, tag);
    entry->narrow = -1;
    entry->history = (struct ug_history){.pair_size = size};
    entry->parts[0] = low;
    entry->parts[1] = high;
    return tag | UG_PAIR_BIT;
}

ug_tag ug_wide_part(const struct ug_wide *wide, ug_tag tag, unsigned at, unsigned size)
{
    for (unsigned half; ug_is_pair(tag) && (half = ug_entry(wide, tag)->history.pair_size) >= size;
         at %= half)
        tag = at < 2 * half ? ug_entry(wide, tag)->parts[at / half] : 0;
    return tag;
}

/* Whether the operation can only move a float's bits about, or change its sign. */
static bool keeps_digits(const struct ug_insn *insn, const struct ug_cell *x, size_t k,
                         uint64_t result)
{
    uint64_t changed = result ^ x[k].bits;
    if (insn->op == UG_OP_SHL || insn->op == UG_OP_SHR)
        return x[1].bits % 32 == 0;
    bool only_sign = changed == 0 || changed == 1ULL << (8 * ug_types[insn->type].size - 1);
    return only_sign || insn->op == UG_OP_XOR || insn->op == UG_OP_OR || insn->op == UG_OP_PRMT;
}

ug_tag ug_wide_through_integer(struct ug_wide *wide, const struct ug_insn *insn,
                               const struct ug_cell *x, uint64_t result)
{
    ug_tag tag = insn->flags & UG_MAKES_FLOAT ? UG_TAG_LOST : 0;
    if (insn->op == UG_OP_COMPARE || insn->op == UG_OP_INDEX)
        return 0;
    bool assembles = insn->op == UG_OP_OR || insn->op == UG_OP_PRMT || insn->op == UG_OP_BFI;
    for (size_t k = 0; k < insn->src_count; k++) {
        if (ug_has_entry(x[k].tag) && ug_has_entry(tag) && assembles)
            tag = ug_wide_join(wide, tag, x[k].tag, ug_types[insn->type].size / 2);
        else if (ug_has_entry(x[k].tag) && (!ug_has_entry(tag) || result == x[k].bits))
            tag = x[k].tag;
        else if ((x[k].tag == UG_TAG_FLOAT || (x[k].tag & UG_RESIDUAL_BIT)) && tag < UG_TAG_LOST)
            tag = keeps_digits(insn, x, k, result) ? x[k].tag : UG_TAG_LOST;
        else if (x[k].tag == UG_TAG_LOST && !ug_has_entry(tag))
            tag = UG_TAG_LOST;
    }
    return tag;
}

bool ug_wide_is_intact(const struct ug_wide *wide, struct ug_cell cell, unsigned size)
{
    if (!ug_has_entry(cell.tag))
        return true;
    double narrow = ug_entry(wide, cell.tag)->narrow;
    enum ug_type type = size == 8 ? UG_DOUBLE : size == 4 ? UG_FLOAT : UG_HALF;
    return narrow == fabs(ug_value_of(type, cell.bits)) ||
           (size == 2 && narrow == fabs(ug_value_of(UG_BFLOAT16, cell.bits)));
}

int ug_wide_break_tie(struct ug_wide *wide, ug_tag a, ug_tag b)
{
    if ((a | b) & UG_RESIDUAL_BIT)
        return ug_outcome(ug_with_residual(1, a), ug_with_residual(1, b));
    if (a == b || (!ug_has_entry(a) && !ug_has_entry(b)) || ug_is_pair(a) || ug_is_pair(b))
        return UG_EQUAL;
    if (!ug_has_entry(a)) {
        int reversed = ug_wide_break_tie(wide, b, a);
        return reversed == UG_EQUAL ? UG_EQUAL : reversed ^ (UG_LESS | UG_GREATER);
    }
    struct ug_entry *left = ug_entry(wide, a), *right = !ug_has_entry(b) ? NULL : ug_entry(wide, b);
    if (isnan(left->narrow) || (right && right->narrow != left->narrow))
        return UG_EQUAL;
    if (!wide->in_mpfr)
        return ug_outcome(left->magnitude, right ? right->magnitude : left->narrow);
    __mpfr_struct x = ug_borrow(wide, left->limbs, left->exponent, false);
    __mpfr_struct y = right ? ug_borrow(wide, right->limbs, right->exponent, false) : x;
    return ug_outcome(right ? mpfr_cmp(&x, &y) : mpfr_cmp_d(&x, left->narrow), 0);
}

bool ug_wide_is_short(const struct ug_wide *wide)
{
    return wide->free_count < UG_WIDE_RESERVE;
}

bool ug_wide_take_share(struct ug_wide *wide)
{
    struct ug_wide *lead = wide->lead;
    if (!ug_wide_is_short(wide))
        return true;
    wide->entries = lead->entries;
    wide->marks = lead->marks;
    wide->cursor = lead->shared_out - 1;
    wide->unused = wide->free_count = 0;
    while (wide->free_count < SHARE && lead->shared_out < lead->capacity / 64)
        wide->free_count += __builtin_popcountll(~lead->marks[lead->shared_out++]);
    return !ug_wide_is_short(wide);
}

struct ug_wide *ug_wide_retire(struct ug_wide *wide)
{
    wide->unused = wide->free_count = 0;
    return wide->lead;
}

void ug_wide_begin_marking(struct ug_wide *wide)
{
    if (wide->capacity)
        memset(wide->marks, 0, wide->capacity / 8);
    wide->scanned = 0;
    UG_EACH (literal, wide->literals)
        ug_wide_mark(wide, (ug_tag[]){literal->exact, literal->used}, 2);
}

void ug_wide_mark(struct ug_wide *wide, const ug_tag *tags, size_t count)
{
    wide->scanned += count;
    for (size_t i = 0; i < count; i++) {
        ug_tag tag = tags[i], index = tag & (UG_PAIR_BIT - 1);
        if (!ug_has_entry(tag) || (wide->marks[index / 64] >> index % 64 & 1))
            continue;
        wide->marks[index / 64] |= 1ULL << index % 64;
        if (ug_is_pair(tag))
            ug_wide_mark(wide, ug_entry(wide, tag)->parts, 2);
    }
}

static bool grow(struct ug_wide *wide, size_t capacity)
{
    char *entries =
        capacity <= MAX_ENTRIES ? realloc(wide->entries, capacity * wide->stride) : NULL;
    wide->entries = entries ? entries : wide->entries;
    uint64_t *marks = entries ? realloc(wide->marks, capacity / 8) : NULL;
    if (!marks)
        return false;
    memset(marks + wide->capacity / 64, 0, (capacity - wide->capacity) / 8);
    wide->marks = marks;
    wide->capacity = capacity;
    return true;
}

/* Enough is left free that the work of marking is spread over many new entries. */
bool ug_wide_end_marking(struct ug_wide *wide, size_t workers)
{
    size_t live = UG_FIRST_ENTRY;
    for (size_t word = 0; word < wide->capacity / 64; word++)
        live += __builtin_popcountll(wide->marks[word]);
    size_t wanted =
        live + SHARE * (1 + 4 * workers) + live / 2 + wide->scanned / TAGS_SCANNED_PER_ENTRY;
    if (wanted > wide->capacity && !grow(wide, (wanted + wanted / 4) & ~63ULL))
        return false;
    wide->marks[0] |= (1 << UG_FIRST_ENTRY) - 1;
    wide->shared_out = 0;
    return true;
}
