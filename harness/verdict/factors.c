#include "harness/verdict/factors.h"

#include <math.h>
#include <mpfr.h>

#include "harness/measure/thresholds.h"

static const char *exact_text(struct ug_arena *arena, mpfr_srcptr value)
{
    size_t size = (size_t)mpfr_snprintf(NULL, 0, "%Ra", value) + 1;
    char *text = ug_alloc(arena, size);
    mpfr_snprintf(text, size, "%Ra", value);
    return text;
}

struct ug_magnitudes ug_factors(struct ug_arena *arena, int precision,
                                const struct ug_magnitudes *literals)
{
    static const struct {
        int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
        double argument;
    } famous[] = {
        {mpfr_abs, 2},  {mpfr_acos, -1}, {mpfr_log, 2},     {mpfr_log, 10},
        {mpfr_sqrt, 2}, {mpfr_sqrt, 3},  {mpfr_gamma, 0.5}, {mpfr_exp, 1},
    };
    struct ug_magnitudes factors = {0};
    for (size_t n = 0; n < UG_MIN(literals->count, (size_t)UG_MOST_FACTOR_LITERALS); n++)
        UG_PUSH(arena, factors, literals->items[n]);
    mpfr_t value;
    mpfr_init2(value, precision);
    for (size_t n = 0; n < UG_COUNT(famous); n++) {
        mpfr_set_d(value, famous[n].argument, MPFR_RNDN);
        famous[n].function(value, value, MPFR_RNDN);
        struct ug_constant *constant = UG_NEW(arena, struct ug_constant, 1);
        constant->text = exact_text(arena, value);
        UG_PUSH(arena, factors, ug_magnitude_of(constant));
    }
    mpfr_clear(value);
    return factors;
}

/* Factor 2n is literal n and factor 2n + 1 its reciprocal. */
static double factor_value(const struct ug_magnitudes *list, size_t factor)
{
    return factor % 2 ? 1 / list->items[factor / 2].high : list->items[factor / 2].high;
}

static const char *product_text(struct ug_arena *arena, int precision,
                                const struct ug_magnitudes *list, const size_t *factors, int count)
{
    mpfr_t product, value;
    mpfr_inits2(precision, product, value, (mpfr_ptr)0);
    mpfr_set_ui(product, 1, MPFR_RNDN);
    for (int n = 0; n < count; n++) {
        mpfr_strtofr(value, list->items[factors[n] / 2].constant->text, NULL, 0, MPFR_RNDN);
        (factors[n] % 2 ? mpfr_div : mpfr_mul)(product, product, value, MPFR_RNDN);
    }
    const char *text = exact_text(arena, product);
    mpfr_clears(product, value, (mpfr_ptr)0);
    return text;
}

/* Extends `factors` to `count` of them whose product is `rest`, within `reach`. */
static bool factorise(const struct ug_magnitudes *list, double rest, double reach, size_t *factors,
                      int done, int count)
{
    if (done == count)
        return fabs(rest - 1) <= reach;
    for (size_t f = done ? factors[done - 1] : 0; f < 2 * list->count; f++) {
        factors[done] = f;
        if (factorise(list, rest / factor_value(list, f), reach, factors, done + 1, count))
            return true;
    }
    return false;
}

const char *ug_product_near(struct ug_arena *arena, int precision,
                            const struct ug_magnitudes *factors, double value, double reach)
{
    size_t *chosen = UG_NEW(arena, size_t, UG_MOST_FACTORS);
    for (int count = 1; count <= UG_MOST_FACTORS; count++)
        if (factorise(factors, value, reach, chosen, 0, count))
            return product_text(arena, precision, factors, chosen, count);
    return NULL;
}
