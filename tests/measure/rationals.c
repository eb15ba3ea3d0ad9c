/* Every statistic, worked out again in exact rationals from the values' bits. */
#include <float.h>
#include <gmp.h>
#include <math.h>
#include <stdlib.h>

#include "harness/measure/measure.h"
#include "tests/test.h"

enum { COUNT = 3000 };

static const struct format {
    enum ug_type type;
    int fraction_bits, exponent_bits;
} half = {UG_HALF, 10, 5}, bfloat = {UG_BFLOAT16, 7, 8}, single = {UG_FLOAT, 23, 8},
  twice = {UG_DOUBLE, 52, 11};

struct sample {
    unsigned char packed[8 * COUNT];
    double heads[COUNT], tails[COUNT];
    int32_t scales[COUNT];
    double ulps[COUNT];
};

static int bias(const struct format *format)
{
    return (1 << (format->exponent_bits - 1)) - 1;
}

static void shift(mpq_t value, long power)
{
    (power < 0 ? mpq_div_2exp : mpq_mul_2exp)(value, value, labs(power));
}

static void from_bits(mpq_t value, const struct format *format, uint64_t bits)
{
    uint64_t hidden = 1ULL << format->fraction_bits;
    long exponent = (long)(bits / hidden % (1U << format->exponent_bits));
    mpq_set_ui(value, bits % hidden + (exponent ? hidden : 0), 1);
    shift(value, UG_MAX(exponent, 1) - bias(format) - format->fraction_bits);
    if (bits >> (format->fraction_bits + format->exponent_bits))
        mpq_neg(value, value);
}

/* Denominators are powers of two, so the lengths give the binade. */
static long ulp_power(const struct format *format, const mpq_t value)
{
    long binade =
        (long)mpz_sizeinbase(mpq_numref(value), 2) - (long)mpz_sizeinbase(mpq_denref(value), 2);
    binade = mpq_sgn(value) ? UG_MIN(binade, bias(format)) : -100000;
    return UG_MAX(binade, 1 - bias(format)) - format->fraction_bits;
}

static uint64_t draw(gmp_randstate_t random, uint64_t end)
{
    return gmp_urandomm_ui(random, end);
}

/* Finite, and often at the edge of a binade, subnormal or zero. */
static uint64_t draw_bits(gmp_randstate_t random, const struct format *format)
{
    uint64_t hidden = 1ULL << format->fraction_bits, top = (1U << format->exponent_bits) - 1;
    uint64_t exponents[] = {0, 1, top - 1, draw(random, top), draw(random, top), bias(format)};
    uint64_t fractions[] = {0, 1, hidden - 1, draw(random, hidden)};
    return (draw(random, 2) * (top + 1) + exponents[draw(random, 6)]) * hidden +
           fractions[draw(random, 4)];
}

/* Stores `value`, cut to a head and a tail, and leaves in it what was stored. */
static void store_reference(struct sample *sample, size_t i, mpq_t value)
{
    mpq_t head, tail;
    mpq_inits(head, tail, NULL);
    long binade =
        (long)mpz_sizeinbase(mpq_numref(value), 2) - (long)mpz_sizeinbase(mpq_denref(value), 2);
    sample->scales[i] = binade < -900 || binade > 1000 ? (int32_t)binade : 0;
    shift(value, -sample->scales[i]);
    double low = mpq_get_d(value), high = nextafter(low, copysign(INFINITY, low));
    mpq_set_d(head, low);
    mpq_sub(tail, value, head);
    sample->heads[i] = fabs(mpq_get_d(tail)) > fabs(high - low) / 2 ? high : low;
    mpq_set_d(head, sample->heads[i]);
    mpq_sub(tail, value, head);
    sample->tails[i] = mpq_get_d(tail);
    mpq_set_d(tail, sample->tails[i]);
    mpq_add(value, head, tail);
    shift(value, sample->scales[i]);
    mpq_clears(head, tail, NULL);
}

static void assert_close(double got, double want)
{
    if (got != want && !(fabs(got - want) <= 0x1p-50 * want + DBL_TRUE_MIN))
        fail_msg("%a is not %a", got, want);
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Budgets of 3 ULP or a relative 2^-9. Returns whether element i is over both. */
static bool add_element(gmp_randstate_t random, const struct format *format, struct sample *sample,
                        size_t i, struct ug_errors *exact)
{
    mpq_t got, want, gap, ratio;
    mpq_inits(got, want, gap, ratio, NULL);
    uint64_t bits = draw_bits(random, format);
    size_t size = ug_types[format->type].size;
    memcpy(sample->packed + i * size, &bits, size);
    from_bits(got, format, bits);
    mpq_set_si(want, (long)draw(random, 4097) - 2048, 1);
    shift(want, ulp_power(format, got) - (draw(random, 8) ? 9 : (long)draw(random, 90) - 45));
    mpq_add(want, want, got);
    store_reference(sample, i, want);

    mpq_sub(gap, got, want);
    mpq_abs(gap, gap);
    mpq_abs(want, want);
    mpq_set(ratio, gap);
    shift(ratio, -ulp_power(format, want));
    sample->ulps[i] = mpq_get_d(ratio);
    bool over = mpq_cmp_ui(ratio, 3, 1) > 0;
    if (mpq_sgn(want))
        mpq_div(ratio, gap, want);
    over &= !mpq_sgn(want) || mpq_cmp_ui(ratio, 1, 512) > 0;
    exact->max_rel =
        fmax(exact->max_rel, mpq_sgn(want) || !mpq_sgn(gap) ? mpq_get_d(ratio) : INFINITY);
    exact->max_abs = fmax(exact->max_abs, mpq_get_d(gap));
    mpq_clears(got, want, gap, ratio, NULL);
    return over;
}

static void assert_distribution(const struct ug_errors *errors, double *ulps)
{
    qsort(ulps, COUNT, sizeof *ulps, ascending);
    long double sum = 0;
    for (size_t i = 0; i < COUNT; i++)
        sum += ulps[i];
    assert_close(errors->max_ulp, ulps[COUNT - 1]);
    assert_close(errors->mean_ulp, (double)(sum / COUNT));
    const double got[] = {errors->p50_ulp, errors->p90_ulp, errors->p99_ulp, errors->p999_ulp};
    const double want[] = {ulps[1499], ulps[2699], ulps[2969], ulps[2996]};
    for (size_t k = 0; k < UG_COUNT(got); k++)
        assert_true(got[k] <= want[k] && got[k] >= want[k] * (1 - 0x1p-20));
    size_t below = 0;
    UG_EACH (bin, errors->histogram) {
        assert_true(bin->bin == 0 || ulps[below] > ug_bin_limit(bin->bin - 1));
        below += bin->count;
        assert_true(ulps[below - 1] <= ug_bin_limit(bin->bin));
    }
    assert_int_equal(below, COUNT);
    UG_EACH (element, errors->worst)
        assert_true(element == errors->worst.items || element[-1].ulp >= element->ulp);
}

static void agree_with_rationals(void **state)
{
    const struct format *format = *state;
    struct ug_arena arena = {0};
    struct sample *sample = UG_NEW(&arena, struct sample, 1);
    struct ug_errors exact = {0};
    bool over[COUNT];
    gmp_randstate_t random;
    gmp_randinit_mt(random);
    gmp_randseed_ui(random, format->type);
    for (size_t i = 0; i < COUNT; i++)
        exact.over_budget += over[i] = add_element(random, format, sample, i, &exact);
    gmp_randclear(random);
    assert_in_range(exact.over_budget, COUNT / 50, COUNT / 2);

    struct ug_array got = {format->type, COUNT, sample->packed};
    struct ug_array want = {UG_DOUBLE, COUNT, sample->heads, sample->tails, sample->scales};
    struct ug_yardstick stick =
        ug_yardstick(&want, NULL, (struct ug_budget){3, 0x1p-9, NAN, NAN, NAN, NAN}, format->type);
    for (size_t i = 0; i < COUNT; i++) {
        assert_close(ug_ulp_error(&got, &want, i), sample->ulps[i]);
        assert_int_equal(ug_within_budget(&stick, &got, i), !over[i]);
    }
    struct ug_errors errors = ug_measure(&arena, &stick, &got, NULL);
    assert_int_equal(errors.over_budget, exact.over_budget);
    assert_int_equal(ug_count_over_budget(&stick, &got), exact.over_budget);
    assert_close(errors.max_rel, exact.max_rel);
    assert_close(errors.max_abs, exact.max_abs);
    assert_close(errors.max_ulp, sample->ulps[errors.worst_index]);
    assert_distribution(&errors, sample->ulps);
    ug_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        {"halves_agree_with_rationals", agree_with_rationals, .initial_state = (void *)&half},
        {"bfloats_agree_with_rationals", agree_with_rationals, .initial_state = (void *)&bfloat},
        {"floats_agree_with_rationals", agree_with_rationals, .initial_state = (void *)&single},
        {"doubles_agree_with_rationals", agree_with_rationals, .initial_state = (void *)&twice},
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
