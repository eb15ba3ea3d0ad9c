/* reference/number/exact.c: the four operations that most of a reference run is made of, at two
 * limbs and with nothing but the usual case in the loop. What is unusual is left to wide.c, which
 * gives the same results. */
#include <float.h>

#include "reference/number/pool.h"

enum { STRIDE = sizeof(struct ug_entry) + 2 * sizeof(mp_limb_t), DEEP_CANCELLATION = 32 };

struct row {
    const uint64_t *bits;
    const ug_tag *tags;
    uint32_t tagged;
};

UG_INLINE struct row row_of(const struct ug_registers *file, uint32_t reg)
{
    return (struct row){file->bits + (size_t)reg * file->width,
                        file->tags + (size_t)reg * file->width, file->tagged[reg]};
}

UG_INLINE bool fetch(struct ug_wide *wide, const enum ug_type type, struct ug_cell cell,
                     uint32_t site, mp_limb_t limbs[2], struct ug_number *x)
{
    double value = x->value = ug_value_of(type, cell.bits);
    uint64_t bits = ug_double_bits(value);
    x->exact._mpfr_sign = (int)((int64_t)bits >> 63) | 1;
    if (cell.tag == UG_TAG_LITERAL && isnormal(value))
        cell.tag = ug_literal_entry(wide, type, ug_nearest_bits(type, fabs(value)), site);
    if ((x->is_wide = cell.tag - UG_FIRST_ENTRY < UG_PAIR_BIT - UG_FIRST_ENTRY)) {
        struct ug_entry *entry = (struct ug_entry *)(wide->entries + (size_t)cell.tag * STRIDE);
        x->exact._mpfr_exp = entry->exponent;
        x->exact._mpfr_d = entry->limbs;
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
UG_INLINE bool operate(struct ug_wide *wide, const struct ug_insn *insn, const enum ug_type type,
                       const struct ug_number x[3], struct ug_cell *cell, double *size)
{
    int fn = insn->mode;
    ug_tag tag = ug_new_entry(wide);
    struct ug_entry *entry = (struct ug_entry *)(wide->entries + (size_t)tag * STRIDE);
    __mpfr_struct result = {x[0].exact._mpfr_prec, ._mpfr_d = entry->limbs};
    static int (*const operations[])(mpfr_ptr, mpfr_srcptr, mpfr_srcptr,
                                     mpfr_rnd_t) = {[UG_FN_ADD] = mpfr_add,
                                                    [UG_FN_SUB] = mpfr_sub,
                                                    [UG_FN_MUL] = mpfr_mul,
                                                    [UG_FN_DIV] = mpfr_div};
    int inexact = operations[fn](&result, &x[0].exact, &x[1].exact, MPFR_RNDN);
    if (fn <= UG_FN_SUB && (result._mpfr_exp == (type == UG_FLOAT ? FLT_MANT_DIG : DBL_MANT_DIG) ||
                            result._mpfr_exp + DEEP_CANCELLATION < x[1].exact._mpfr_exp))
        ug_mp_settle_sum(wide, insn, &result, x);
    mpfr_exp_t exponent = result._mpfr_exp;
    uint64_t top = entry->limbs[1], rest = entry->limbs[0], magnitude = 0;
    if (exponent >= -1000 && exponent <= 1000)
        magnitude = ((uint64_t)(exponent + 1021) << 52) + (top >> 11) +
                    ((top >> 10 & 1) & ((rest | (top & 0xbff)) != 0));
    else if (mpfr_zero_p(&result))
        top = rest = 0;
    else
        return false;
    struct ug_history history = {0};
    if (x[0].history.literal | x[0].history.traits | x[1].history.literal | x[1].history.traits) {
        history = ug_inherit(wide, fn, x, 2);
        if ((history.traits & UG_FROM_LITERALS) && magnitude && !wide->derived[insn->id].text)
            return false;
    }
    *size = ug_double_of(magnitude);
    double narrow = type == UG_FLOAT ? (float)*size : *size;
    entry->narrow = narrow;
    entry->history = history;
    entry->exponent = exponent;
    bool is_plain =
        !(inexact | history.literal | history.traits) && !(rest | (top & 0x7ff)) && narrow == *size;
    cell->bits = ug_nearest_bits(type, narrow) | (uint64_t)(result._mpfr_sign < 0)
                                                     << (type == UG_FLOAT ? 31 : 63);
    cell->tag = is_plain ? UG_TAG_FLOAT : tag;
    return true;
}

UG_INLINE uint32_t each_lane(struct ug_wide *wide, const struct ug_insn *insn, uint32_t site,
                             const struct ug_registers *file, uint32_t mask,
                             const enum ug_type type, const bool is_warp)
{
    const struct row left = row_of(file, insn->a), right = row_of(file, insn->b);
    uint64_t *bits = file->bits + (size_t)insn->d * file->width;
    ug_tag *tags = file->tags + (size_t)insn->d * file->width;
    struct ug_cell last[2] = {{.tag = UINT32_MAX}}, cell = {0};
    struct ug_number x[3];
    mp_limb_t limbs[2][2] = {{0}};
    uint32_t done = 0;
    double magnitude = 0, size = 0;
    x[0].exact._mpfr_prec = x[1].exact._mpfr_prec = wide->precision;
    UG_EACH_LANE (lane, is_warp ? mask : 1) {
        struct ug_cell a = {left.bits[lane], left.tags[lane] & -(left.tagged >> lane & 1)};
        struct ug_cell b = {right.bits[lane], right.tags[lane] & -(right.tagged >> lane & 1)};
        /* Lanes often have the operands of their neighbour, and then share its result. */
        if (!is_warp || ((a.bits ^ last[0].bits) | (b.bits ^ last[1].bits) | (a.tag ^ last[0].tag) |
                         (b.tag ^ last[1].tag))) {
            if (!fetch(wide, type, a, site, limbs[0], &x[0]) ||
                !fetch(wide, type, b, site, limbs[1], &x[1]) ||
                !operate(wide, insn, type, x, &cell, &size))
                continue;
            last[0] = a;
            last[1] = b;
        }
        magnitude += size;
        bits[lane] = cell.bits;
        tags[lane] = cell.tag;
        done |= 1U << lane;
    }
    file->tagged[insn->d] |= done;
    wide->run->activity.items[insn->id].count += __builtin_popcount(done);
    wide->run->activity.items[insn->id].magnitude += magnitude;
    return mask & ~done;
}

UG_VECTORISED uint32_t ug_exact_lanes(struct ug_wide *wide, const struct ug_insn *insn,
                                      uint32_t site, const struct ug_registers *file, uint32_t mask)
{
    if (file->width == 1)
        return insn->type == UG_FLOAT ? each_lane(wide, insn, site, file, mask, UG_FLOAT, false)
                                      : each_lane(wide, insn, site, file, mask, UG_DOUBLE, false);
    return insn->type == UG_FLOAT ? each_lane(wide, insn, site, file, mask, UG_FLOAT, true)
                                  : each_lane(wide, insn, site, file, mask, UG_DOUBLE, true);
}
