/* reference/number/exact.c: the reference, MPFR at the run's precision.
 *
 * Four operations make up most of a run. At 127 bits they have a path with nothing but the usual
 * cases in it, which gives the same results as the general one. */
#include <float.h>

#include "reference/number/literals.h"
#include "reference/number/mp.h"
#include "reference/number/two_limbs.h"
#include "reference/number/wide.h"

enum { STRIDE = sizeof(struct ug_entry) + 3 * sizeof(uint64_t), DEEP_CANCELLATION = 16 };
enum { FAR_EXPONENT = 1 << 20 };

struct operand {
    struct ug_two_limbs number;
    const struct ug_history *history; /* NULL unless it has an entry */
};

UG_INLINE struct ug_entry *entry_of(const struct ug_numbers *n, ug_tag tag)
{
    return (struct ug_entry *)(n->pool.entries + (size_t)tag * STRIDE);
}

UG_INLINE bool fetch(struct ug_numbers *n, const enum ug_type type, struct ug_cell cell,
                     uint32_t site, struct operand *x)
{
    uint64_t bits = ug_double_bits(ug_value_of(type, cell.bits)), size = bits & INT64_MAX;
    bool is_normal = (size >> 52) - 1 < 0x7fe;
    if (cell.tag <= UG_TAG_FLOAT) {
        if (cell.tag != UG_TAG_LITERAL || !is_normal) {
            *x = (struct operand){{size ? bits << 11 | UG_TOP_BIT : 0, 0,
                                   (int64_t)(size >> 52) - 1022, bits & UG_TOP_BIT}};
            return is_normal || !size;
        }
        cell.tag = ug_known_entry(n, type, type == UG_FLOAT ? cell.bits & INT32_MAX : size, site);
    }
    if (UG_RARELY(cell.tag - UG_FIRST_ENTRY >= UG_PAIR_BIT - UG_FIRST_ENTRY))
        return false;
    const struct ug_entry *entry = entry_of(n, cell.tag);
    *x = (struct operand){
        {entry->digits[2], entry->digits[1], (int64_t)entry->digits[0], bits & UG_TOP_BIT},
        &entry->history};
    if (UG_RARELY(ug_double_bits(entry->narrow) != size))
        return false;
    if (!UG_RARELY(entry->digits[0] + FAR_EXPONENT > 2 * FAR_EXPONENT))
        return true;
    /* MPFR marks a zero by an exponent that would overflow in a sum. */
    bool is_zero = x->number.exponent == __MPFR_EXP_ZERO;
    x->number = (struct ug_two_limbs){.sign = x->number.sign};
    return is_zero;
}

UG_INLINE double size_of(struct ug_two_limbs x)
{
    return x.high ? ug_double_of(ug_nearest_magnitude(x.exponent, x.high, x.low)) : 0;
}

/* As ug_mp_settle_sum, for a sum that is 0, or far smaller than its last term. */
UG_INLINE void settle_sum(struct ug_numbers *n, const enum ug_type type, struct ug_two_limbs *sum,
                          int64_t lost, bool mixes, uint64_t last_bits)
{
    struct ug_run_facts *facts = &n->run->facts;
    if (!sum->high) {
        facts->near_ties |= mixes;
        return;
    }
    if (!facts->close_calls && lost > ug_types[ug_tie_type(n, type)].precision * 3 / 4)
        ug_note_call(n, type, size_of(*sum), ug_value_of(type, last_bits));
    if (lost >= UG_TWO_LIMBS_PRECISION * 3 / 4) {
        facts->near_ties = true;
        *sum = (struct ug_two_limbs){.beyond = sum->beyond};
    }
}

/* False, with nothing changed that matters, if the operands or the result are unusual. */
UG_INLINE bool operate_quickly(struct ug_numbers *n, const struct ug_fpop *op, const int fn,
                               const enum ug_type type, struct ug_cell a, struct ug_cell b,
                               struct ug_cell *cell, double *size)
{
    static const struct ug_history none;
    struct operand x, y;
    if (!fetch(n, type, a, op->site, &x) || !fetch(n, type, b, op->site, &y) ||
        (fn == UG_FN_DIV && !y.number.high))
        return false;
    y.number.sign ^= fn == UG_FN_SUB ? UG_TOP_BIT : 0;
    struct ug_two_limbs result = fn == UG_FN_MUL   ? ug_multiply_limbs(x.number, y.number)
                                 : fn == UG_FN_DIV ? ug_divide_limbs(x.number, y.number)
                                                   : ug_add_limbs(x.number, y.number);
    if (UG_RARELY((uint64_t)(result.exponent + UG_USUAL_EXPONENT) > 2 * UG_USUAL_EXPONENT &&
                  result.high))
        return false;
    const struct ug_history *left = x.history ? x.history : &none,
                            *right = y.history ? y.history : &none;
    uint8_t any = left->traits | right->traits,
            traits = (left->traits & right->traits) | (any & UG_TAINTED);
    /* One of those may be a magic constant, or make one that is not yet noted. */
    bool may_be_magic =
        fn <= UG_FN_SUB && result.exponent == (type == UG_FLOAT ? FLT_MANT_DIG : DBL_MANT_DIG);
    if ((any & UG_FROM_LITERALS) &&
        (may_be_magic || ((traits & UG_FROM_LITERALS) && result.high && !n->derived[op->id].text)))
        return false;
    int64_t lost = y.number.exponent - result.exponent;
    if (fn <= UG_FN_SUB && y.number.high && (!result.high || lost > DEEP_CANCELLATION))
        settle_sum(n, type, &result, lost, !x.history != !y.history, b.bits);
    uint16_t literal = 0;
    if (left->literal | right->literal)
        literal = ug_keep_literal(&n->literal_uses, fn,
                                  ug_keep_literal(&n->literal_uses, fn, 0, left->literal),
                                  right->literal);
    *size = size_of(result);
    double narrow = type == UG_FLOAT ? (float)*size : *size;
    *cell = (struct ug_cell){
        ug_nearest_bits(type, narrow) | result.sign >> (type == UG_FLOAT ? 32 : 0), UG_TAG_FLOAT};
    uint64_t spare = (1ULL << (64 - (type == UG_FLOAT ? FLT_MANT_DIG : DBL_MANT_DIG))) - 1;
    if (!(result.low | (result.high & spare) | result.beyond | literal | traits) &&
        ug_double_bits(narrow) == ug_double_bits(*size))
        return true;
    struct ug_entry *entry = entry_of(n, cell->tag = ug_new_entry(&n->pool));
    entry->narrow = narrow;
    entry->history = (struct ug_history){0, literal, traits};
    entry->digits[0] = result.high ? result.exponent : __MPFR_EXP_ZERO;
    entry->digits[1] = result.low;
    entry->digits[2] = result.high;
    return true;
}

UG_INLINE uint32_t each_lane(struct ug_numbers *n, const struct ug_fpop *op, const int fn,
                             const enum ug_type type, const struct ug_registers *file,
                             uint32_t mask)
{
    size_t width = file->width, left = op->sources[0] * width, right = op->sources[1] * width,
           out = op->result * width;
    uint64_t *bits = file->bits;
    ug_tag *tags = file->tags;
    uint32_t tagged[] = {file->tagged[op->sources[0]], file->tagged[op->sources[1]]}, done = 0;
    struct ug_cell last[2] = {{.tag = UINT32_MAX}}, cell = {0};
    double magnitude = 0, size = 0;
    UG_EACH_LANE (lane, mask) {
        struct ug_cell a = {bits[left + lane], tags[left + lane] & -(tagged[0] >> lane & 1)};
        struct ug_cell b = {bits[right + lane], tags[right + lane] & -(tagged[1] >> lane & 1)};
        /* Lanes often have the operands of their neighbour, and then share its result. */
        if ((a.bits ^ last[0].bits) | (b.bits ^ last[1].bits) | (a.tag ^ last[0].tag) |
            (b.tag ^ last[1].tag)) {
            if (!operate_quickly(n, op, fn, type, a, b, &cell, &size))
                continue;
            last[0] = a;
            last[1] = b;
        }
        magnitude += size;
        bits[out + lane] = cell.bits;
        tags[out + lane] = cell.tag;
        done |= 1U << lane;
    }
    file->tagged[op->result] |= done;
    n->run->activity.items[op->id].count += __builtin_popcount(done);
    n->run->activity.items[op->id].magnitude += magnitude;
    return mask & ~done;
}

UG_INLINE struct ug_cell once(struct ug_numbers *n, const struct ug_fpop *op, const int fn,
                              const enum ug_type type, struct ug_cell a, struct ug_cell b)
{
    struct ug_cell cell;
    double size;
    if (!operate_quickly(n, op, fn, type, a, b, &cell, &size))
        return ug_wide_apply_once(n, op, a, b);
    struct ug_activity *activity = &n->run->activity.items[op->id];
    activity->count++;
    activity->magnitude += size;
    return cell;
}

struct quick_form {
    ug_binary *once;
    /* Returns the lanes that it could not do. */
    uint32_t (*each_lane)(struct ug_numbers *n, const struct ug_fpop *op,
                          const struct ug_registers *file, uint32_t mask);
};

#define QUICK_FORMS(ROW)                                                                           \
    ROW(ADD, FLOAT)                                                                                \
    ROW(SUB, FLOAT)                                                                                \
    ROW(MUL, FLOAT)                                                                                \
    ROW(DIV, FLOAT) ROW(ADD, DOUBLE) ROW(SUB, DOUBLE) ROW(MUL, DOUBLE) ROW(DIV, DOUBLE)
#define DEFINE_FORM(fn, type)                                                                      \
    UG_SCALAR_CLONES static struct ug_cell once_##fn##_##type(                                     \
        struct ug_numbers *n, const struct ug_fpop *op, struct ug_cell a, struct ug_cell b)        \
    {                                                                                              \
        return once(n, op, UG_FN_##fn, UG_##type, a, b);                                           \
    }                                                                                              \
    UG_SCALAR_CLONES static uint32_t each_##fn##_##type(                                           \
        struct ug_numbers *n, const struct ug_fpop *op, const struct ug_registers *file,           \
        uint32_t mask)                                                                             \
    {                                                                                              \
        return each_lane(n, op, UG_FN_##fn, UG_##type, file, mask);                                \
    }
#define FORM_ROW(fn, type)                                                                         \
    [UG_FN_##fn][UG_##type - UG_FLOAT] = {once_##fn##_##type, each_##fn##_##type},

QUICK_FORMS(DEFINE_FORM)

/* NULL if there is none. */
static const struct quick_form *quick_form_of(const struct ug_numbers *n, const struct ug_fpop *op)
{
    static const struct quick_form forms[][2] = {QUICK_FORMS(FORM_ROW)};
    bool is_usual =
        ug_is_one_of_four(op) && !n->tape.nodes && n->precision == UG_TWO_LIMBS_PRECISION;
    return is_usual ? &forms[op->mode][op->type - UG_FLOAT] : NULL;
}

static void apply(struct ug_numbers *n, const struct ug_fpop *op, const struct ug_registers *file,
                  uint32_t mask)
{
    const struct quick_form *form = quick_form_of(n, op);
    if (!form || (mask = form->each_lane(n, op, file, mask)))
        ug_wide_apply(n, op, file, mask);
}

static ug_binary *quickly(const struct ug_numbers *n, const struct ug_fpop *op)
{
    const struct quick_form *form = quick_form_of(n, op);
    return form ? form->once : NULL;
}

static void operate(struct ug_numbers *n, const struct ug_fpop *op, struct ug_wide *result,
                    const struct ug_wide x[3])
{
    ug_mp_operate(n, op, result, x, NULL);
}

const struct ug_arith ug_mpfr = {apply,
                                 &ug_mp_digits,
                                 operate,
                                 .quickly = quickly,
                                 .keeps_history = true,
                                 .settles_ties = true,
                                 .cost = 16};
