/* reference/number/double_double.c: 106 bits, as the sum of two doubles.
 *
 * Basic arithmetic is done in doubles, to a relative error under 2^-102 (Joldes, Muller and
 * Popescu, "Tight and rigorous error bounds for basic building blocks of double-word arithmetic",
 * 2017). The other functions, special values and whatever may be a tie go through MPFR. The range
 * is a double's, and a run says so if a result leaves it. */
#include "reference/number/ties.h"
#include "reference/number/wide.h"

enum { PRECISION = 106 };

/* Within these, a pair's low part is a normal double, and so is that of a product or quotient. */
static const double least_operand = 0x1p-450, greatest_operand = 0x1p450, least_whole = 0x1p-969;
/* Less cancellation than this is no tie. */
static const double deep_cancellation = 0x1p-64;

struct twofold {
    double high, low;
};

/* Exactly a + b, for |a| >= |b|. */
static struct twofold ordered_sum(double a, double b)
{
    double sum = a + b;
    return (struct twofold){sum, b - (sum - a)};
}

static struct twofold exact_sum(double a, double b)
{
    return fabs(a) >= fabs(b) ? ordered_sum(a, b) : ordered_sum(b, a);
}

static struct twofold negated(struct twofold a)
{
    return (struct twofold){-a.high, -a.low};
}

static struct twofold add(struct twofold a, struct twofold b)
{
    struct twofold highs = exact_sum(a.high, b.high), lows = exact_sum(a.low, b.low);
    struct twofold sum = exact_sum(highs.high, highs.low + lows.high);
    return ordered_sum(sum.high, sum.low + lows.low);
}

static struct twofold multiply(struct twofold a, struct twofold b)
{
    double high = a.high * b.high;
    double crossed = fma(a.low, b.high, fma(a.high, b.low, a.low * b.low));
    return ordered_sum(high, fma(a.high, b.high, -high) + crossed);
}

/* A quotient and a root are each one step of Newton's method from the double's. */
static struct twofold divide(struct twofold a, struct twofold b)
{
    double first = a.high / b.high;
    struct twofold rest = add(a, multiply(b, (struct twofold){-first}));
    return ordered_sum(first, rest.high / b.high);
}

static struct twofold square_root(struct twofold a)
{
    double first = sqrt(a.high);
    return ordered_sum(first, (fma(-first, first, a.high) + a.low) / (2 * first));
}

static struct twofold get(const struct ug_wide *x)
{
    struct twofold size = {0};
    if (x->digits)
        memcpy(&size, x->digits, sizeof size);
    return signbit(x->value) ? negated(size) : size;
}

static void set(struct ug_wide *x, struct twofold value)
{
    struct twofold size = signbit(value.high) ? negated(value) : value;
    memcpy(x->digits, &size, sizeof size);
    x->value = value.high;
    x->is_wide = value.low != 0;
}

static size_t size(UG_UNUSED int precision)
{
    return sizeof(struct twofold);
}

static void widen(UG_UNUSED const struct ug_numbers *n, struct ug_wide *x)
{
    set(x, (struct twofold){x->value});
}

static void from_mpfr(const struct ug_numbers *n, struct ug_wide *x, mpfr_srcptr from)
{
    MPFR_DECL_INIT(rest, 53);
    double high = mpfr_get_d(from, MPFR_RNDN);
    mpfr_sub_d(rest, from, high, MPFR_RNDN);
    set(x, (struct twofold){high, isfinite(high) ? mpfr_get_d(rest, MPFR_RNDN) : 0});
    n->run->facts.out_of_range |= mpfr_regular_p(from) && (isinf(high) || fabs(high) < least_whole);
}

static void to_mpfr(UG_UNUSED const struct ug_numbers *n, mpfr_ptr to, const struct ug_wide *x)
{
    struct twofold value = get(x);
    mpfr_set_d(to, value.high, MPFR_RNDN);
    if (value.low != 0)
        mpfr_add_d(to, to, value.low, MPFR_RNDN);
}

static int compare(struct ug_numbers *n, const struct ug_wide *a, const struct ug_wide *b)
{
    double left = get(a).high, right = get(b).high;
    if (!(fabs(left - right) <= 0x1p-50 * fabs(left)))
        return ug_outcome(left, right);
    MPFR_DECL_INIT(first, PRECISION);
    MPFR_DECL_INIT(second, PRECISION);
    to_mpfr(n, first, a);
    to_mpfr(n, second, b);
    return ug_mp_compare(n, first, second);
}

/* False for a sum that may be a tie, or be meant to round to an integer. */
static bool sum_plainly(const struct ug_fpop *op, struct twofold a, struct twofold b,
                        struct twofold *sum)
{
    *sum = add(a, b);
    return fabs(sum->high) > deep_cancellation * fabs(b.high) && !ug_is_magic(a.high, op->type) &&
           !ug_is_magic(b.high, op->type);
}

static bool operate_plainly(const struct ug_fpop *op, const struct twofold x[3],
                            struct twofold *result)
{
    for (int k = 0; k < UG_MIN(op->count, 3); k++)
        if (!(fabs(x[k].high) >= least_operand && fabs(x[k].high) <= greatest_operand))
            return false;
    // clang-format off
    switch (op->mode) {
    case UG_FN_ADD: return sum_plainly(op, x[0], x[1], result);
    case UG_FN_SUB: return sum_plainly(op, x[0], negated(x[1]), result);
    case UG_FN_FMA: return sum_plainly(op, multiply(x[0], x[1]), x[2], result);
    case UG_FN_MUL: *result = multiply(x[0], x[1]); return true;
    case UG_FN_DIV: *result = divide(x[0], x[1]); return true;
    case UG_FN_SQRT: *result = square_root(x[0]); return x[0].high > 0;
    case UG_FN_CONVERT: *result = x[0]; return true;
    case UG_FN_NEG: *result = negated(x[0]); return true;
    default: return false;
    }
    // clang-format on
}

static void operate(struct ug_numbers *n, const struct ug_fpop *op, struct ug_wide *result,
                    const struct ug_wide x[3])
{
    struct twofold value;
    if (operate_plainly(op, (struct twofold[]){get(&x[0]), get(&x[1]), get(&x[2])}, &value)) {
        set(result, value);
        return;
    }
    mp_limb_t limbs[3][2];
    struct ug_mp operands[3];
    for (int k = 0; k < 3; k++) {
        operands[k] = (struct ug_mp){
            {PRECISION, ._mpfr_d = limbs[k]}, x[k].value, x[k].history, x[k].is_wide};
        to_mpfr(n, &operands[k].exact, &x[k]);
    }
    MPFR_DECL_INIT(exact, PRECISION);
    ug_mp_function(n, op, exact, operands);
    from_mpfr(n, result, exact);
}

static const struct ug_digits digits = {PRECISION, size, widen, from_mpfr, to_mpfr, compare};

const struct ug_arith ug_double_doubles = {
    ug_wide_apply, &digits, operate, .keeps_history = true, .settles_ties = true, .cost = 16};
