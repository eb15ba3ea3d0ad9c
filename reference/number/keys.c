#include "reference/number/keys.h"

#include "base/dictionary.h"

/* A wider mask parts two halves. */
enum { WIDEST_DIGIT = 12 };

/* All that had the same bits. */
struct key {
    uint64_t bits, uses;
    bool has_plain, has_wide, is_tied;
    double narrow, head, tail; /* of the first wide one */
};

struct ug_keys {
    struct ug_dictionary numbers; /* by bits, from 1 */
    UG_LIST(struct key) all;
};

static bool takes_lowest_digit(struct ug_bit_work work, const struct ug_cell *x, uint64_t result)
{
    bool is_field = work.count == 3 && x[1].bits == 0 && x[2].bits <= WIDEST_DIGIT;
    uint64_t mask = is_field ? (1U << x[2].bits) - 1 : work.count == 2 ? x[1].bits : 0;
    return work.kind != UG_SHIFTS && mask && !(mask & (mask + 1)) && !(mask >> WIDEST_DIGIT) &&
           result == (x[0].bits & mask);
}

/* A sort inverts the bits of some keys first, and may have dropped a double's upper word. */
static bool are_bits_of(double narrow, uint64_t bits)
{
    for (int turn = 0; turn < 2; turn++, bits = ~bits) {
        if ((uint32_t)bits == (uint32_t)ug_double_bits(narrow))
            return true;
        for (enum ug_type type = UG_HALF; type <= UG_FLOAT; type++)
            if (narrow == fabs(ug_value_of(type, ug_truncate(bits, type))))
                return true;
    }
    return false;
}

/* By more than a tie does: see ties.h. */
static bool differs(const struct ug_numbers *n, const struct key *key, double head, double tail)
{
    return fabs(key->head - head + (key->tail - tail)) > ldexp(key->head, -3 * n->precision / 4);
}

static void add(struct ug_numbers *n, struct key added)
{
    struct ug_arena *arena = &n->run->arena;
    struct ug_keys *keys = n->keys = n->keys ? n->keys : UG_NEW(arena, struct ug_keys, 1);
    uint32_t *number = ug_dictionary_at(arena, &keys->numbers, &added.bits, sizeof added.bits);
    if (!*number) {
        *number = (uint32_t)(UG_PUSH(arena, keys->all, added) - keys->all.items) + 1;
        return;
    }
    struct key *known = &keys->all.items[*number - 1];
    struct key both = known->has_wide ? *known : added;
    both.uses = known->uses + added.uses;
    both.has_plain = known->has_plain || added.has_plain;
    both.is_tied = known->is_tied || added.is_tied ||
                   (added.has_wide && added.narrow == both.narrow &&
                    differs(n, &both, added.head, added.tail)) ||
                   (both.has_wide && both.has_plain && differs(n, &both, both.narrow, 0));
    *known = both;
}

void ug_note_key(struct ug_numbers *n, struct ug_bit_work work, const struct ug_cell *x,
                 uint64_t result)
{
    if (n->precision <= ug_types[UG_DOUBLE].precision || !takes_lowest_digit(work, x, result))
        return;
    if (x->tag == UG_TAG_FLOAT)
        add(n, (struct key){x->bits, 1, .has_plain = true});
    if (!ug_has_entry(x->tag) || ug_is_pair(x->tag))
        return;
    struct ug_entry *entry = ug_entry(&n->pool, x->tag);
    if (!are_bits_of(entry->narrow, x->bits))
        return;
    __mpfr_struct size = ug_scratch(n, 0);
    n->arith.digits->to_mpfr(n, &size, &(struct ug_wide){entry->narrow, entry->digits});
    double head = mpfr_get_d(&size, MPFR_RNDN);
    mpfr_sub_d(&size, &size, head, MPFR_RNDN);
    add(n, (struct key){x->bits, 1, .has_wide = true, .narrow = entry->narrow, head,
                        mpfr_get_d(&size, MPFR_RNDN)});
}

void ug_hand_in_keys(struct ug_numbers *worker)
{
    for (size_t k = 0; worker->keys && k < worker->keys->all.count; k++)
        add(worker->lead, worker->keys->all.items[k]);
    worker->keys = NULL;
}

uint64_t ug_count_tied_keys(const struct ug_numbers *lead)
{
    uint64_t count = 0;
    for (size_t k = 0; lead->keys && k < lead->keys->all.count; k++)
        count += lead->keys->all.items[k].is_tied ? lead->keys->all.items[k].uses : 0;
    return count;
}
