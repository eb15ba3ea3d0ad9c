#include "reference/number/ties.h"

static bool is_residue(struct ug_numbers *n, mpfr_srcptr rest, mpfr_srcptr of)
{
    if (!mpfr_regular_p(rest) || !mpfr_regular_p(of) ||
        of->_mpfr_exp - rest->_mpfr_exp < n->precision * 3 / 4)
        return false;
    n->run->facts.near_ties = true;
    return true;
}

/* In a run that leans, makes what is left of a close call level or crosses it. A factor of -1 would
 * not show in a square. */
static bool lean(const struct ug_numbers *n, mpfr_ptr rest, mpfr_srcptr of)
{
    const struct ug_run_options *options = n->options;
    if (!options->ties || !mpfr_regular_p(rest) || !mpfr_regular_p(of) ||
        of->_mpfr_exp - rest->_mpfr_exp <
            ug_types[options->tie_type].precision - ilogb(options->tie_ulps))
        return false;
    mpfr_mul_si(rest, rest, options->ties == UG_TIES_LEVEL ? 0 : -2, MPFR_RNDN);
    return true;
}

int ug_mp_compare(struct ug_numbers *n, mpfr_srcptr a, mpfr_srcptr b)
{
    if (!mpfr_regular_p(a) || !mpfr_regular_p(b))
        return mpfr_unordered_p(a, b) ? UG_UNORDERED : ug_outcome(mpfr_cmp(a, b), 0);
    __mpfr_struct difference = ug_scratch(n, 0);
    mpfr_sub(&difference, a, b, MPFR_RNDN);
    if (n->arith.settles_ties && is_residue(n, &difference, a))
        return UG_EQUAL;
    lean(n, &difference, a);
    return ug_outcome(mpfr_sgn(&difference), 0);
}

/* A value within a residue of a whole or half number is that number, before it is rounded. */
static void round_to_integer(struct ug_numbers *n, int fn, mpfr_ptr result, mpfr_srcptr x)
{
    __mpfr_struct nearest = ug_scratch(n, 0), rest = ug_scratch(n, 1);
    mpfr_mul_2ui(&nearest, x, 1, MPFR_RNDN);
    mpfr_rint(&nearest, &nearest, MPFR_RNDN);
    mpfr_div_2ui(&nearest, &nearest, 1, MPFR_RNDN);
    mpfr_sub(&rest, x, &nearest, MPFR_RNDN);
    if (is_residue(n, &rest, x)) {
        x = &nearest;
    } else if (lean(n, &rest, x)) {
        mpfr_add(&nearest, &nearest, &rest, MPFR_RNDN);
        x = &nearest;
    }
    ug_function_exact(fn, result, (mpfr_srcptr[3]){x});
}

/* A function whose domain ends at 1 or -1 is given that end for what lies a residue beyond it. */
static void settle_domain(struct ug_numbers *n, int fn, mpfr_ptr result, const struct ug_mp x[3])
{
    __mpfr_struct end = ug_scratch(n, 0), beyond = ug_scratch(n, 1);
    mpfr_set_si(&end, x[0].exact._mpfr_sign, MPFR_RNDN);
    mpfr_sub(&beyond, &x[0].exact, &end, MPFR_RNDN);
    if (is_residue(n, &beyond, &end))
        ug_function_exact(fn, result, (mpfr_srcptr[3]){&end});
}

static void settle_remainder(struct ug_numbers *n, mpfr_ptr result, const struct ug_mp x[3])
{
    __mpfr_struct short_of = ug_scratch(n, 0);
    mpfr_setsign(&short_of, &x[1].exact, mpfr_signbit(result), MPFR_RNDN);
    mpfr_sub(&short_of, &short_of, result, MPFR_RNDN);
    if (is_residue(n, result, &x[0].exact) || is_residue(n, &short_of, &x[0].exact))
        mpfr_set_zero(result, x[0].exact._mpfr_sign);
}

static bool is_magic(const struct ug_mp *x, enum ug_type type)
{
    return (x->history.traits & UG_FROM_LITERALS) && ug_is_magic(x->value, type);
}

void ug_mp_settle_sum(struct ug_numbers *n, const struct ug_fpop *op, mpfr_ptr result,
                      const struct ug_mp x[])
{
    const struct ug_mp *last = &x[op->mode == UG_FN_FMA ? 2 : 1];
    if (result->_mpfr_exp == ug_types[op->type].precision &&
        (is_magic(last, op->type) || (op->mode != UG_FN_FMA && is_magic(&x[0], op->type))))
        mpfr_rint(result, result, MPFR_RNDN);
    if (!n->arith.settles_ties)
        return;
    if (mpfr_regular_p(result) && mpfr_regular_p(&last->exact) &&
        last->exact._mpfr_exp - result->_mpfr_exp >
            ug_types[ug_tie_type(n, op->type)].precision * 3 / 4)
        ug_note_call(n, op->type, mpfr_get_d(result, MPFR_RNDN), last->value);
    if (is_residue(n, result, &last->exact) ||
        (lean(n, result, &last->exact) && mpfr_zero_p(result)))
        mpfr_set_zero(result, 1);
    /* One operand may have absorbed a term that this precision cannot hold. */
    else if (mpfr_zero_p(result) && x[0].is_wide != last->is_wide)
        n->run->facts.near_ties |= mpfr_regular_p(&last->exact);
}

bool ug_mp_function(struct ug_numbers *n, const struct ug_fpop *op, mpfr_ptr result,
                    const struct ug_mp x[3])
{
    int fn = op->mode;
    bool settles = n->arith.settles_ties;
    if (fn >= UG_FN_RINT && fn <= UG_FN_ROUND && settles) {
        round_to_integer(n, fn, result, &x[0].exact);
        return false;
    }
    bool rounded =
        ug_function_exact(fn, result, (mpfr_srcptr[3]){&x[0].exact, &x[1].exact, &x[2].exact});
    if (fn <= UG_FN_FMA && fn != UG_FN_MUL)
        ug_mp_settle_sum(n, op, result, x);
    else if (fn == UG_FN_FMOD && settles)
        settle_remainder(n, result, x);
    else if (fn > UG_FN_TF32 && ug_functions[fn].arity == 1 && fabs(x[0].value) == 1 && settles)
        settle_domain(n, fn, result, x);
    return rounded;
}
