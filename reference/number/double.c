/* reference/number/double.c: the double path's common operations, a whole warp at a time.
 *
 * A double needs no tag, and a float's tag is the 30 bits that its double has beyond it, so these
 * loops touch no pool and vectorise. */
#include "reference/number/pool.h"

UG_INLINE uint32_t read_row(const struct ug_registers *file, uint32_t reg, const enum ug_type type,
                            double *restrict values)
{
    const uint64_t *bits = file->bits + (size_t)reg * UG_LANES;
    const ug_tag *tags = file->tags + (size_t)reg * UG_LANES;
    uint32_t tagged = file->tagged[reg], unusual = 0;
    for (uint32_t lane = 0; lane < UG_LANES; lane++) {
        ug_tag tag = tags[lane] & -(tagged >> lane & 1);
        if (type == UG_DOUBLE) {
            values[lane] = ug_double_of(bits[lane]);
            unusual |= (uint32_t)(tag > UG_TAG_FLOAT) << lane;
        } else {
            values[lane] = ug_with_residual(ug_float_of(bits[lane]), tag);
            unusual |= (uint32_t)(((int32_t)tag > 0) & (tag != UG_TAG_FLOAT)) << lane;
        }
    }
    return unusual;
}

/* Literals are looked up once, and left in their register as what they stand for. */
UG_INLINE void resolve_literals(struct ug_wide *wide, const struct ug_registers *file, uint32_t reg,
                                uint32_t lanes, uint32_t site)
{
    const uint64_t *restrict bits = file->bits + (size_t)reg * UG_LANES;
    ug_tag *restrict tags = file->tags + (size_t)reg * UG_LANES;
    while (lanes) {
        uint32_t first = __builtin_ctz(lanes), alike = 1U << first;
        uint64_t literal = bits[first];
        float value = fabsf(ug_float_of(literal));
        if (tags[first] == UG_TAG_LITERAL && isnormal(value) && !ug_is_magic(value, UG_FLOAT)) {
            ug_tag entry = ug_literal_entry(wide, UG_FLOAT, ug_float_bits(value), site);
            ug_tag tag = ug_residual_of(ug_entry(wide, entry)->magnitude, value);
            for (uint32_t lane = 0; lane < UG_LANES; lane++) {
                uint32_t is_alike = (bits[lane] == literal) & (tags[lane] == UG_TAG_LITERAL);
                tags[lane] ^= (UG_TAG_LITERAL ^ tag) & -is_alike;
                alike |= is_alike << lane;
            }
        }
        lanes &= ~alike;
    }
}

#define EACH(expression)                                                                           \
    for (int lane = 0; lane < UG_LANES; lane++) {                                                  \
        __attribute__((unused)) double a = x[0][lane], b = x[1][lane], c = x[2][lane];             \
        results[lane] = (expression);                                                              \
    }                                                                                              \
    break

UG_INLINE void compute(int fn, double x[3][UG_LANES], uint32_t mask, double *restrict results)
{
    // clang-format off
    switch (fn) {
    case UG_FN_ADD: EACH(a + b);
    case UG_FN_SUB: EACH(a - b);
    case UG_FN_MUL: EACH(a * b);
    case UG_FN_FMA: EACH(fma(a, b, c));
    case UG_FN_DIV: EACH(a / b);
    case UG_FN_SQRT: EACH(sqrt(a));
    case UG_FN_CONVERT: EACH(a);
    case UG_FN_NEG: EACH(-a);
    case UG_FN_ABS: EACH(fabs(a));
    // clang-format on
    default:
        memset(results, 0, UG_LANES * sizeof *results);
        UG_EACH_LANE (lane, mask)
            results[lane] = ug_function_double(fn, (double[]){x[0][lane], x[1][lane], x[2][lane]});
    }
}

/* ug_noise, for floats in their normal range. */
UG_INLINE void add_noise(struct ug_wide *wide, double *restrict results)
{
    uint64_t count = wide->noise;
    for (uint64_t lane = 0; lane < UG_LANES; lane++) {
        uint64_t is_inexact = (ug_double_bits(results[lane]) & ((1U << 29) - 1)) != 0;
        results[lane] *=
            1 + ug_double_of(ug_double_bits(0x1p-23) & -is_inexact) * ug_draw_noise(count + lane);
    }
    wide->noise += UG_LANES;
}

/* Returns the lanes that it wrote. A float that is out of range needs an entry instead. */
UG_INLINE uint32_t write_row(const struct ug_registers *file, uint32_t reg, const enum ug_type type,
                             uint32_t mask, const double *restrict results)
{
    uint64_t *restrict bits = file->bits + (size_t)reg * UG_LANES;
    ug_tag *restrict tags = file->tags + (size_t)reg * UG_LANES;
    uint32_t misfits = 0;
    for (uint32_t lane = 0; type == UG_FLOAT && lane < UG_LANES; lane++) {
        double size = fabs(results[lane]);
        misfits |= (uint32_t)(!((size >= 0x1p-126) & (size < 0x1p127)) & (size != 0)) << lane;
    }
    mask &= ~misfits;
    for (uint32_t lane = 0; lane < UG_LANES; lane++) {
        float narrow = (float)results[lane];
        uint64_t kept = (uint64_t)(mask >> lane & 1) - 1;
        uint64_t value = type == UG_FLOAT ? ug_float_bits(narrow) : ug_double_bits(results[lane]);
        ug_tag tag = type == UG_FLOAT ? ug_residual_of(results[lane], narrow) : UG_TAG_FLOAT;
        bits[lane] = (bits[lane] & kept) | (value & ~kept);
        tags[lane] = (tags[lane] & (ug_tag)kept) | (tag & ~(ug_tag)kept);
    }
    file->tagged[reg] |= mask;
    return mask;
}

UG_INLINE void count_activity(struct ug_activity *activity, uint32_t mask, const double *results)
{
    double sizes[UG_LANES];
    for (uint32_t lane = 0; lane < UG_LANES; lane++) {
        uint64_t size = ug_double_bits(results[lane]) & INT64_MAX;
        sizes[lane] = ug_double_of(
            size & -(uint64_t)((mask >> lane & 1) & (size < ug_double_bits(INFINITY))));
    }
    for (int lane = 0; lane < 8; lane++)
        sizes[lane] = (sizes[lane] + sizes[lane + 8]) + (sizes[lane + 16] + sizes[lane + 24]);
    activity->magnitude += ((sizes[0] + sizes[4]) + (sizes[2] + sizes[6])) +
                           ((sizes[1] + sizes[5]) + (sizes[3] + sizes[7]));
    activity->count += __builtin_popcount(mask);
}

UG_INLINE void write_outcomes(const struct ug_registers *file, const struct ug_insn *insn,
                              uint32_t mask, double x[3][UG_LANES])
{
    uint64_t *restrict bits = file->bits + (size_t)insn->d * UG_LANES;
    int outcomes = insn->mode;
    for (uint32_t lane = 0; lane < UG_LANES; lane++) {
        uint64_t kept = (uint64_t)(mask >> lane & 1) - 1;
        bits[lane] =
            (bits[lane] & kept) | (UG_OUTCOME_IN(outcomes, x[0][lane], x[1][lane]) & ~kept);
    }
    file->tagged[insn->d] &= ~mask;
}

UG_VECTORISED uint32_t ug_double_lanes(struct ug_wide *wide, const struct ug_insn *insn,
                                       uint32_t site, const struct ug_registers *file,
                                       uint32_t mask)
{
    double(*x)[UG_LANES] = wide->rows, results[UG_LANES];
    uint32_t usual = mask;
    for (size_t k = 0; k < insn->src_count; k++) {
        uint32_t reg = ug_sources(insn)[k];
        uint32_t unusual = insn->from == UG_DOUBLE ? read_row(file, reg, UG_DOUBLE, x[k])
                                                   : read_row(file, reg, UG_FLOAT, x[k]);
        if ((unusual & mask) && insn->from == UG_FLOAT) {
            resolve_literals(wide, file, reg, unusual & mask, site);
            unusual = read_row(file, reg, UG_FLOAT, x[k]);
        }
        usual &= ~unusual;
    }
    if (insn->op == UG_OP_FLOAT_COMPARE) {
        write_outcomes(file, insn, usual, x);
        return mask & ~usual;
    }
    compute(insn->mode, x, usual, results);
    if (wide->is_noisy && insn->type == UG_FLOAT && insn->mode < UG_FN_NEG)
        add_noise(wide, results);
    usual = insn->type == UG_DOUBLE ? write_row(file, insn->d, UG_DOUBLE, usual, results)
                                    : write_row(file, insn->d, UG_FLOAT, usual, results);
    count_activity(&wide->run->activity.items[insn->id], usual, results);
    return mask & ~usual;
}
