/* reference/number/exact.c: the reference, MPFR at the run's precision.
 *
 * Four operations make up most of a run. At two limbs they have a loop with nothing but the usual
 * case in it, which gives the same results as the general one. */
#include <float.h>

#include "reference/number/literals.h"
#include "reference/number/mp.h"
#include "reference/number/ties.h"
#include "reference/number/wide.h"

enum { STRIDE = sizeof(struct ug_entry) + 3 * sizeof(uint64_t), DEEP_CANCELLATION = 16 };

struct lane_row {
    const uint64_t *bits;
    const ug_tag *tags;
    uint32_t tagged;
};

UG_INLINE struct lane_row row_of(const struct ug_registers *file, uint32_t reg)
{
    return (struct lane_row){file->bits + (size_t)reg * file->width,
                             file->tags + (size_t)reg * file->width, file->tagged[reg]};
}

UG_INLINE bool fetch(struct ug_numbers *n, const enum ug_type type, struct ug_cell cell,
                     uint32_t site, mp_limb_t limbs[2], struct ug_mp *x)
{
    double value = x->value = ug_value_of(type, cell.bits);
    uint64_t bits = ug_double_bits(value);
    x->exact._mpfr_sign = (int)((int64_t)bits >> 63) | 1;
    if (cell.tag == UG_TAG_LITERAL && isnormal(value))
        cell.tag = ug_literal_entry(n, type, ug_nearest_bits(type, fabs(value)), site);
    if ((x->is_wide = cell.tag - UG_FIRST_ENTRY < UG_PAIR_BIT - UG_FIRST_ENTRY)) {
        struct ug_entry *entry = (struct ug_entry *)(n->pool.entries + (size_t)cell.tag * STRIDE);
        x->exact._mpfr_exp = (mpfr_exp_t)entry->digits[0];
        x->exact._mpfr_d = entry->digits + 1;
        x->history = entry->history;
        return ug_double_bits(entry->narrow) == (bits & INT64_MAX);
    }
    uint32_t biased = bits >> 52 & 0x7ff;
    limbs[1] = bits << 11 | 1ULL << 63;
    x->exact._mpfr_exp = biased ? (mpfr_exp_t)biased - 1022 : __MPFR_EXP_ZERO;
    x->exact._mpfr_d = limbs;
    x->history = (struct ug_history){0};
    return cell.tag <= UG_TAG_FLOAT && biased != 0x7ff && (biased || value == 0);
}

/* False, with nothing changed that matters, if the lane is unusual. */
UG_INLINE bool operate_quickly(struct ug_numbers *n, const struct ug_fpop *op,
                               const enum ug_type type, const struct ug_mp x[2],
                               struct ug_cell *cell, double *size)
{
    int fn = op->mode;
    ug_tag tag = ug_new_entry(&n->pool);
    struct ug_entry *entry = (struct ug_entry *)(n->pool.entries + (size_t)tag * STRIDE);
    __mpfr_struct result = {x[0].exact._mpfr_prec, ._mpfr_d = entry->digits + 1};
    static int (*const operations[])(mpfr_ptr, mpfr_srcptr, mpfr_srcptr,
                                     mpfr_rnd_t) = {[UG_FN_ADD] = mpfr_add,
                                                    [UG_FN_SUB] = mpfr_sub,
                                                    [UG_FN_MUL] = mpfr_mul,
                                                    [UG_FN_DIV] = mpfr_div};
    int inexact = operations[fn](&result, &x[0].exact, &x[1].exact, MPFR_RNDN);
    if (fn <= UG_FN_SUB && (result._mpfr_exp == (type == UG_FLOAT ? FLT_MANT_DIG : DBL_MANT_DIG) ||
                            result._mpfr_exp + DEEP_CANCELLATION < x[1].exact._mpfr_exp))
        ug_mp_settle_sum(n, op, &result, x);
    mpfr_exp_t exponent = result._mpfr_exp;
    uint64_t top = entry->digits[2], rest = entry->digits[1], magnitude = 0;
    if (exponent >= -UG_USUAL_EXPONENT && exponent <= UG_USUAL_EXPONENT)
        magnitude = ug_nearest_magnitude(exponent, top, rest);
    else if (mpfr_zero_p(&result))
        top = rest = 0;
    else
        return false;
    struct ug_history history = {0};
    if (x[0].history.literal | x[0].history.traits | x[1].history.literal | x[1].history.traits) {
        history =
            ug_inherit(&n->literal_uses, fn, (struct ug_history[]){x[0].history, x[1].history}, 2);
        if ((history.traits & UG_FROM_LITERALS) && magnitude && !n->derived[op->id].text)
            return false;
    }
    *size = ug_double_of(magnitude);
    double narrow = type == UG_FLOAT ? (float)*size : *size;
    entry->narrow = narrow;
    entry->history = history;
    entry->digits[0] = exponent;
    bool is_plain =
        !(inexact | history.literal | history.traits) && !(rest | (top & 0x7ff)) && narrow == *size;
    cell->bits = ug_nearest_bits(type, narrow) | (uint64_t)(result._mpfr_sign < 0)
                                                     << (type == UG_FLOAT ? 31 : 63);
    cell->tag = is_plain ? UG_TAG_FLOAT : tag;
    return true;
}

UG_INLINE uint32_t each_lane(struct ug_numbers *n, const struct ug_fpop *op,
                             const struct ug_registers *file, uint32_t mask,
                             const enum ug_type type, const bool is_warp)
{
    const struct lane_row left = row_of(file, op->sources[0]), right = row_of(file, op->sources[1]);
    uint64_t *bits = file->bits + (size_t)op->result * file->width;
    ug_tag *tags = file->tags + (size_t)op->result * file->width;
    struct ug_cell last[2] = {{.tag = UINT32_MAX}}, cell = {0};
    struct ug_mp x[2];
    mp_limb_t limbs[2][2] = {{0}};
    uint32_t done = 0;
    double magnitude = 0, size = 0;
    x[0].exact._mpfr_prec = x[1].exact._mpfr_prec = n->precision;
    UG_EACH_LANE (lane, is_warp ? mask : 1) {
        struct ug_cell a = {left.bits[lane], left.tags[lane] & -(left.tagged >> lane & 1)};
        struct ug_cell b = {right.bits[lane], right.tags[lane] & -(right.tagged >> lane & 1)};
        /* Lanes often have the operands of their neighbour, and then share its result. */
        if (!is_warp || ((a.bits ^ last[0].bits) | (b.bits ^ last[1].bits) | (a.tag ^ last[0].tag) |
                         (b.tag ^ last[1].tag))) {
            if (!fetch(n, type, a, op->site, limbs[0], &x[0]) ||
                !fetch(n, type, b, op->site, limbs[1], &x[1]) ||
                !operate_quickly(n, op, type, x, &cell, &size))
                continue;
            last[0] = a;
            last[1] = b;
        }
        magnitude += size;
        bits[lane] = cell.bits;
        tags[lane] = cell.tag;
        done |= 1U << lane;
    }
    file->tagged[op->result] |= done;
    n->run->activity.items[op->id].count += __builtin_popcount(done);
    n->run->activity.items[op->id].magnitude += magnitude;
    return mask & ~done;
}

UG_VECTORISED static void apply(struct ug_numbers *n, const struct ug_fpop *op,
                                const struct ug_registers *file, uint32_t mask)
{
    bool is_usual = op->kind == UG_FP_FUNCTION && op->mode <= UG_FN_DIV && op->mode != UG_FN_FMA &&
                    op->type >= UG_FLOAT && op->from >= UG_FLOAT && n->pool.stride == STRIDE &&
                    !n->tape.nodes;
    if (is_usual && file->width == 1)
        mask = op->type == UG_FLOAT ? each_lane(n, op, file, mask, UG_FLOAT, false)
                                    : each_lane(n, op, file, mask, UG_DOUBLE, false);
    else if (is_usual)
        mask = op->type == UG_FLOAT ? each_lane(n, op, file, mask, UG_FLOAT, true)
                                    : each_lane(n, op, file, mask, UG_DOUBLE, true);
    if (mask)
        ug_wide_apply(n, op, file, mask);
}

static void operate(struct ug_numbers *n, const struct ug_fpop *op, struct ug_wide *result,
                    const struct ug_wide x[3])
{
    ug_mp_operate(n, op, result, x, NULL);
}

const struct ug_arith ug_mpfr = {
    apply, &ug_mp_digits, operate, .keeps_history = true, .settles_ties = true, .cost = 16};
