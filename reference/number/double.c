/* A double needs no tag, and a float's tag is the 30 bits that its double has beyond it, so the
 * common operations touch no pool, and vectorise over a whole warp. */
#include "reference/number/double.h"

#include "reference/number/literals.h"
#include "reference/number/wide.h"

static size_t size(UG_UNUSED int precision)
{
    return sizeof(double);
}

static void widen(UG_UNUSED const struct ug_numbers *n, struct ug_wide *x)
{
    ug_set_double(x, x->value);
}

static void from_mpfr(UG_UNUSED const struct ug_numbers *n, struct ug_wide *x, mpfr_srcptr from)
{
    ug_set_double(x, mpfr_get_d(from, MPFR_RNDN));
}

static void to_mpfr(UG_UNUSED const struct ug_numbers *n, mpfr_ptr to, const struct ug_wide *x)
{
    mpfr_set_d(to, ug_get_double(x), MPFR_RNDN);
}

static int compare(UG_UNUSED struct ug_numbers *n, const struct ug_wide *a, const struct ug_wide *b)
{
    return ug_outcome(ug_get_double(a), ug_get_double(b));
}

const struct ug_digits ug_double_digits = {53, size, widen, from_mpfr, to_mpfr, compare};

void ug_double_operate(UG_UNUSED struct ug_numbers *n, const struct ug_fpop *op,
                       struct ug_wide *result, const struct ug_wide x[3])
{
    double operands[] = {ug_get_double(&x[0]), ug_get_double(&x[1]), ug_get_double(&x[2])};
    double value = ug_function_double(op->mode, operands);
    bool may_be_magic = op->type == UG_FLOAT && fabs(value) >= 0x1p23 && fabs(value) < 0x1p24 &&
                        op->mode <= UG_FN_FMA && op->mode != UG_FN_MUL;
    for (int k = 0; may_be_magic && k < 3; k++)
        if (x[k].history.literal && ug_is_magic(operands[k], UG_FLOAT))
            value = roundeven(value);
    ug_set_double(result, value);
}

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
UG_INLINE void resolve_literals(struct ug_numbers *n, const struct ug_registers *file, uint32_t reg,
                                uint32_t lanes, uint32_t site)
{
    const uint64_t *restrict bits = file->bits + (size_t)reg * UG_LANES;
    ug_tag *restrict tags = file->tags + (size_t)reg * UG_LANES;
    while (lanes) {
        uint32_t first = __builtin_ctz(lanes), alike = 1U << first;
        uint64_t literal = bits[first];
        float value = fabsf(ug_float_of(literal));
        if (tags[first] == UG_TAG_LITERAL && isnormal(value) && !ug_is_magic(value, UG_FLOAT)) {
            ug_tag entry = ug_literal_entry(n, UG_FLOAT, ug_float_bits(value), site);
            ug_tag tag = ug_residual_of(ug_double_of(ug_entry(&n->pool, entry)->digits[0]), value);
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
        UG_UNUSED double a = x[0][lane], b = x[1][lane], c = x[2][lane];                           \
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

UG_INLINE void write_outcomes(const struct ug_registers *file, const struct ug_fpop *op,
                              uint32_t mask, double x[3][UG_LANES])
{
    uint64_t *restrict bits = file->bits + (size_t)op->result * UG_LANES;
    int outcomes = op->mode;
    for (uint32_t lane = 0; lane < UG_LANES; lane++) {
        uint64_t kept = (uint64_t)(mask >> lane & 1) - 1;
        bits[lane] =
            (bits[lane] & kept) | (UG_OUTCOME_IN(outcomes, x[0][lane], x[1][lane]) & ~kept);
    }
    file->tagged[op->result] &= ~mask;
}

/* Returns the lanes that it could not do. */
UG_VECTORISED static uint32_t whole_warp(struct ug_numbers *n, const struct ug_fpop *op,
                                         const struct ug_registers *file, uint32_t mask,
                                         ug_perturb *perturb)
{
    double(*x)[UG_LANES] = n->rows, results[UG_LANES];
    uint32_t usual = mask;
    for (size_t k = 0; k < op->count; k++) {
        uint32_t reg = op->sources[k];
        uint32_t unusual = op->from == UG_DOUBLE ? read_row(file, reg, UG_DOUBLE, x[k])
                                                 : read_row(file, reg, UG_FLOAT, x[k]);
        if ((unusual & mask) && op->from == UG_FLOAT) {
            resolve_literals(n, file, reg, unusual & mask, op->site);
            unusual = read_row(file, reg, UG_FLOAT, x[k]);
        }
        usual &= ~unusual;
    }
    if (op->kind == UG_FP_COMPARE) {
        write_outcomes(file, op, usual, x);
        return mask & ~usual;
    }
    compute(op->mode, x, usual, results);
    if (perturb && op->type == UG_FLOAT && op->mode < UG_FN_NEG)
        perturb(n, results);
    usual = op->type == UG_DOUBLE ? write_row(file, op->result, UG_DOUBLE, usual, results)
                                  : write_row(file, op->result, UG_FLOAT, usual, results);
    count_activity(&n->run->activity.items[op->id], usual, results);
    return mask & ~usual;
}

/* An int is exactly a double. One that has a tag may have been made from a float's bits. */
UG_VECTORISED static uint32_t widen_ints(struct ug_numbers *n, const struct ug_fpop *op,
                                         const struct ug_registers *file, uint32_t mask)
{
    const uint64_t *bits = file->bits + (size_t)op->sources[0] * UG_LANES;
    uint32_t plain = mask & ~file->tagged[op->sources[0]];
    double results[UG_LANES];
    for (int lane = 0; lane < UG_LANES; lane++)
        results[lane] = (int32_t)bits[lane];
    write_row(file, op->result, UG_DOUBLE, plain, results);
    count_activity(&n->run->activity.items[op->id], plain, results);
    return mask & ~plain;
}

void ug_double_apply(struct ug_numbers *n, const struct ug_fpop *op,
                     const struct ug_registers *file, uint32_t mask, ug_perturb *perturb)
{
    bool is_usual = op->kind == UG_FP_FUNCTION
                        ? op->type >= UG_FLOAT && (op->is_plain || !perturb)
                        : op->kind == UG_FP_COMPARE && !ug_tests_equality(op);
    if (is_usual && op->from >= UG_FLOAT && file->width > 1)
        mask = whole_warp(n, op, file, mask, perturb);
    else if (op->kind == UG_FP_FROM_INTEGER && op->is_plain && op->type == UG_DOUBLE &&
             file->width > 1 && !perturb)
        mask = widen_ints(n, op, file, mask);
    if (mask)
        ug_wide_apply(n, op, file, mask);
}

static void apply(struct ug_numbers *n, const struct ug_fpop *op, const struct ug_registers *file,
                  uint32_t mask)
{
    ug_double_apply(n, op, file, mask, NULL);
}

const struct ug_arith ug_doubles = {apply, &ug_double_digits, ug_double_operate, .cost = 1};
