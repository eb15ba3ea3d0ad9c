/* reference/number/mp.c: arithmetic in MPFR, under each model of rounding. */
#include "reference/number/pool.h"

/* The significand bits of IEEE binary128, which is what a line of doubles is promoted to. */
enum { QUAD_PRECISION = 113 };

/* What is left when three quarters of the bits cancel is taken for the rounding of a true tie. */
static bool is_residue(struct ug_wide *wide, mpfr_srcptr rest, mpfr_srcptr of)
{
    if (!mpfr_regular_p(rest) || !mpfr_regular_p(of) ||
        of->_mpfr_exp - rest->_mpfr_exp < wide->precision * 3 / 4)
        return false;
    wide->run->facts.near_ties = true;
    return true;
}

static bool has_ties(const struct ug_wide *wide)
{
    return wide->options->model == UG_MODEL_EXACT;
}

int ug_mp_compare(struct ug_wide *wide, const struct ug_number *a, const struct ug_number *b)
{
    if (!mpfr_regular_p(&a->exact) || !mpfr_regular_p(&b->exact))
        return mpfr_unordered_p(&a->exact, &b->exact)
                   ? UG_UNORDERED
                   : ug_outcome(mpfr_cmp(&a->exact, &b->exact), 0);
    __mpfr_struct difference = ug_scratch(wide, 0);
    mpfr_sub(&difference, &a->exact, &b->exact, MPFR_RNDN);
    if (has_ties(wide) && is_residue(wide, &difference, &a->exact))
        return UG_EQUAL;
    return ug_outcome(mpfr_sgn(&difference), 0);
}

/* A value within a residue of a whole or half number is that number, before it is rounded. */
static void round_to_integer(struct ug_wide *wide, int fn, mpfr_ptr result, mpfr_srcptr x)
{
    __mpfr_struct nearest = ug_scratch(wide, 0), rest = ug_scratch(wide, 1);
    mpfr_mul_2ui(&nearest, x, 1, MPFR_RNDN);
    mpfr_rint(&nearest, &nearest, MPFR_RNDN);
    mpfr_div_2ui(&nearest, &nearest, 1, MPFR_RNDN);
    mpfr_sub(&rest, x, &nearest, MPFR_RNDN);
    ug_function_exact(fn, result, (mpfr_srcptr[3]){is_residue(wide, &rest, x) ? &nearest : x});
}

/* A function whose domain ends at 1 or -1 is given that end for what lies a residue beyond it. */
static void settle_domain(struct ug_wide *wide, int fn, mpfr_ptr result,
                          const struct ug_number x[3])
{
    __mpfr_struct end = ug_scratch(wide, 0), beyond = ug_scratch(wide, 1);
    mpfr_set_si(&end, x[0].exact._mpfr_sign, MPFR_RNDN);
    mpfr_sub(&beyond, &x[0].exact, &end, MPFR_RNDN);
    if (is_residue(wide, &beyond, &end))
        ug_function_exact(fn, result, (mpfr_srcptr[3]){&end});
}

static void settle_remainder(struct ug_wide *wide, mpfr_ptr result, const struct ug_number x[3])
{
    __mpfr_struct short_of = ug_scratch(wide, 0);
    mpfr_setsign(&short_of, &x[1].exact, mpfr_signbit(result), MPFR_RNDN);
    mpfr_sub(&short_of, &short_of, result, MPFR_RNDN);
    if (is_residue(wide, result, &x[0].exact) || is_residue(wide, &short_of, &x[0].exact))
        mpfr_set_zero(result, x[0].exact._mpfr_sign);
}

static bool is_magic(const struct ug_number *x, enum ug_type type)
{
    return (x->history.traits & UG_FROM_LITERALS) && ug_is_magic(x->value, type);
}

void ug_mp_settle_sum(struct ug_wide *wide, const struct ug_insn *insn, mpfr_ptr result,
                      const struct ug_number x[3])
{
    const struct ug_number *last = &x[insn->mode == UG_FN_FMA ? 2 : 1];
    if (result->_mpfr_exp == ug_types[insn->type].precision &&
        (is_magic(last, insn->type) || (insn->mode != UG_FN_FMA && is_magic(&x[0], insn->type))))
        mpfr_rint(result, result, MPFR_RNDN);
    if (!has_ties(wide))
        return;
    if (is_residue(wide, result, &last->exact))
        mpfr_set_zero(result, 1);
    /* One operand may have absorbed a term that this precision cannot hold. */
    else if (mpfr_zero_p(result) && x[0].is_wide != last->is_wide)
        wide->run->facts.near_ties |= mpfr_regular_p(&last->exact);
}

void ug_mp_round_to_type(struct ug_wide *wide, mpfr_ptr x, enum ug_type type,
                         enum ug_rounding rounding, bool promoted)
{
    static const mpfr_rnd_t modes[] = {MPFR_RNDN, MPFR_RNDZ, MPFR_RNDD, MPFR_RNDU};
    if (!mpfr_regular_p(x))
        return;
    bool to_quad = promoted && type == UG_DOUBLE;
    if (promoted)
        type = type < UG_FLOAT ? UG_FLOAT : UG_DOUBLE;
    const struct ug_type_info *info = &ug_types[type];
    MPFR_DECL_INIT(rounded, QUAD_PRECISION);
    mpfr_custom_init_set(rounded, MPFR_ZERO_KIND, 0, to_quad ? QUAD_PRECISION : info->precision,
                         mpfr_custom_get_significand(rounded));
    mpfr_set(rounded, x, modes[rounding]);
    mpfr_exp_t exponent = mpfr_get_exp(rounded) - 1;
    bool in_range = to_quad || (exponent <= info->max_exponent && exponent > -info->max_exponent);
    if (in_range || wide->options->unbounded_exponent) {
        mpfr_set(x, rounded, MPFR_RNDN);
        return;
    }
    double nearest = mpfr_get_d(x, type == UG_DOUBLE ? modes[rounding] : MPFR_RNDN);
    int excess = type == UG_DOUBLE ? 0 : mpfr_cmp_d(x, nearest);
    mpfr_set_d(x, ug_decode(type, ug_encode(type, nearest, excess, rounding)), MPFR_RNDN);
    wide->run->facts.out_of_range |= !mpfr_equal_p(x, rounded);
}

static float round_as_written(struct ug_wide *wide, const struct ug_insn *insn, uint32_t site,
                              struct ug_number *result, const struct ug_number x[3])
{
    const struct ug_run_options *options = wide->options;
    bool promoted = wide->promoted[site];
    if (options->exact_literals && (result->history.traits & UG_FROM_LITERALS))
        return 0;
    __mpfr_struct exact = ug_scratch(wide, 0);
    mpfr_set(&exact, &result->exact, MPFR_RNDN);
    bool approximated = insn->op == UG_OP_FLOAT &&
                        (insn->mode == UG_FN_TF32 ||
                         ((insn->flags & (UG_APPROX | UG_FTZ)) && !options->exact_instructions));
    bool has_narrow_operands = !x[0].is_wide && !x[1].is_wide && !x[2].is_wide;
    bool is_exempt =
        options->unbounded_exponent || options->exact_literals || options->promoted.count;
    if (approximated && !promoted && !options->unbounded_exponent &&
        (has_narrow_operands || !is_exempt)) {
        uint64_t bits[3];
        for (int k = 0; k < 3; k++)
            bits[k] = ug_nearest_bits(insn->from, x[k].value);
        mpfr_set_d(&result->exact,
                   ug_value_of(insn->type, ug_ieee_apply((struct ug_ieee){0}, insn, bits)),
                   MPFR_RNDN);
    } else {
        ug_mp_round_to_type(wide, &result->exact, insn->type, insn->rounding, promoted);
    }
    if (!wide->recording || !mpfr_number_p(&result->exact) || !mpfr_number_p(&exact))
        return 0;
    mpfr_sub(&exact, &result->exact, &exact, MPFR_RNDN);
    mpfr_div_d(&exact, &exact, ug_ulp(insn->type, mpfr_get_d(&result->exact, MPFR_RNDN)),
               MPFR_RNDN);
    return mpfr_get_flt(&exact, MPFR_RNDN);
}

float ug_mp_settle(struct ug_wide *wide, const struct ug_insn *insn, uint32_t site,
                   struct ug_number *result, const struct ug_number x[3])
{
    if (wide->options->model == UG_MODEL_ROUNDED)
        return round_as_written(wide, insn, site, result, x);
    bool is_exact;
    if (wide->options->model == UG_MODEL_NOISY) {
        double value = ug_mp_nearest(wide, &result->exact, &is_exact);
        double noise = ug_noise(wide, insn, value, is_exact, x);
        if (noise != 0)
            mpfr_add_d(&result->exact, &result->exact, noise, MPFR_RNDN);
    }
    return 0;
}

float ug_mp_apply(struct ug_wide *wide, const struct ug_insn *insn, uint32_t site,
                  struct ug_number *result, const struct ug_number x[3])
{
    int fn = insn->mode;
    mpfr_ptr exact = &result->exact;
    if (fn >= UG_FN_RINT && fn <= UG_FN_ROUND && has_ties(wide))
        round_to_integer(wide, fn, exact, &x[0].exact);
    else
        result->is_wide =
            ug_function_exact(fn, exact, (mpfr_srcptr[3]){&x[0].exact, &x[1].exact, &x[2].exact});
    if (fn <= UG_FN_FMA && fn != UG_FN_MUL)
        ug_mp_settle_sum(wide, insn, exact, x);
    else if (fn == UG_FN_FMOD && has_ties(wide))
        settle_remainder(wide, exact, x);
    else if (fn > UG_FN_TF32 && ug_functions[fn].arity == 1 && fabs(x[0].value) == 1 &&
             has_ties(wide))
        settle_domain(wide, fn, exact, x);
    return has_ties(wide) ? 0 : ug_mp_settle(wide, insn, site, result, x);
}
