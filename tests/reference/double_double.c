/* tests/reference/double_double.c: the double-double system against MPFR, through the seam alone.
 */
#include <stdlib.h>

#include "reference/number/literals.h"
#include "reference/number/system.h"
#include "tests/test.h"

enum { REGISTERS = 8, LOW = 4, RESULT = 5 };

/* A system, and one lane's registers. */
struct calculator {
    struct ug_run_options options;
    struct ug_run run;
    struct ug_numbers *numbers;
    uint64_t bits[REGISTERS];
    ug_tag tags[REGISTERS];
    uint32_t tagged[REGISTERS];
    struct ug_registers file;
    struct ug_array value;
};

static struct ug_place nowhere;
static const struct ug_numbering program = {{&nowhere, 1}, 1};
static struct calculator calculators[2], *const pairs = &calculators[0],
                                                *const mpfr = &calculators[1];
static unsigned short seed[3];

static int open_systems(UG_UNUSED void **state)
{
    for (struct calculator *each = pairs; each <= mpfr; each++) {
        *each = (struct calculator){
            {each == mpfr ? UG_SYSTEM_MPFR : UG_SYSTEM_DOUBLE_DOUBLE, .precision = 255},
            .file = {each->bits, each->tags, each->tagged, 1}};
        each->numbers = ug_numbers_open(&program, &each->options, &each->run, NULL);
        each->value = ug_numbers_array(each->numbers, 1);
    }
    memset(seed, 1, sizeof seed);
    return 0;
}

static int close_systems(UG_UNUSED void **state)
{
    for (struct calculator *each = pairs; each <= mpfr; each++) {
        ug_numbers_close(each->numbers);
        ug_run_free(&each->run);
    }
    return 0;
}

static void apply(struct ug_fpop op)
{
    op.type = op.type ? op.type : UG_DOUBLE;
    op.from = UG_DOUBLE;
    for (struct calculator *each = pairs; each <= mpfr; each++) {
        struct ug_entry_pool *pool = &each->numbers->pool;
        if (ug_pool_is_short(pool)) {
            ug_pool_begin_marking(pool);
            ug_literals_mark(each->numbers);
            ug_pool_mark(pool, each->tags, REGISTERS);
            assert_true(ug_pool_end_marking(pool, 0) && ug_pool_take_share(pool));
        }
        each->numbers->arith.apply(each->numbers, &op, &each->file, 1);
    }
}

static void call(int fn, uint32_t result, uint32_t a, uint32_t b)
{
    apply(
        (struct ug_fpop){.mode = fn, .count = ug_functions[fn].arity, .result = result, {a, b, 3}});
}

static void set_bits(uint32_t reg, double value, ug_tag tag)
{
    for (struct calculator *each = pairs; each <= mpfr; each++)
        ug_set_cell(&each->file, reg, 0, (struct ug_cell){ug_double_bits(value), tag});
}

/* To high + low, which both systems hold exactly. */
static void set(uint32_t reg, double high, double low)
{
    set_bits(reg, high, 0);
    set_bits(LOW, low, 0);
    call(UG_FN_ADD, reg, reg, LOW);
}

static void set_at_random(uint32_t reg, double least, double most)
{
    double high = least + (most - least) * erand48(seed);
    set(reg, high, high * 0x1p-53 * (erand48(seed) - 0.5));
}

static double value_in(struct calculator *calculator, uint32_t reg)
{
    calculator->value.tail[0] = 0;
    calculator->value.scale = NULL;
    ug_numbers_output(calculator->numbers, UG_DOUBLE, ug_cell_at(&calculator->file, reg, 0),
                      &calculator->value, 0);
    return ug_array_at(&calculator->value, 0);
}

/* Relative to the true result, or to `scale` if that is larger. */
static void assert_agree(int fn, double scale, double bound)
{
    double got = value_in(pairs, RESULT), want = value_in(mpfr, RESULT);
    long double error = fabsl(ug_array_difference(&pairs->value, 0, &mpfr->value, 0));
    if (error > bound * fmax(isfinite(want) ? fabs(want) : 0, scale) ||
        (want == 0 && signbit(got) != signbit(want)))
        fail_msg("%s of %a and %a is %a, off by %Lg", ug_functions[fn].name, value_in(pairs, 1),
                 value_in(pairs, 2), got, error);
}

TEST(basic_arithmetic_is_good_to_102_bits)
{
    for (int round = 0; round < 4000; round++) {
        double scale = ldexp(1, (int)(erand48(seed) * 120) - 60);
        set_at_random(1, -scale, scale);
        set_at_random(2, -1, 1);
        set_at_random(3, -scale, scale);
        for (int fn = UG_FN_ADD; fn <= UG_FN_ROUND; fn++) {
            call(fn, RESULT, 1, 2);
            assert_agree(fn, fn == UG_FN_FMA ? scale : 0, 0x1p-102);
        }
    }
}

TEST(a_difference_keeps_its_digits_through_cancellation)
{
    for (int bits = 1; bits < 76; bits++) {
        set_at_random(1, 1, 2);
        set(3, ldexp(1 + erand48(seed), -bits), 0);
        call(UG_FN_ADD, 2, 1, 3);
        /* The sum was rounded, so MPFR is given the pair that came of it. */
        double high = value_in(pairs, 2);
        set(2, high, pairs->value.tail[0]);
        call(UG_FN_SUB, RESULT, 1, 2);
        assert_agree(UG_FN_SUB, 0, bits < 60 ? 0x1p-102 : ldexp(1, bits - 104));
    }
}

/* The argument is rounded to 106 bits on its way to MPFR, and a function may magnify that. */
TEST(library_functions_are_good_to_100_bits)
{
    static const char *const names[] = {"sin",  "exp",   "log",  "pow",
                                        "tanh", "atan2", "erfc", "rsqrt"};
    for (size_t k = 0; k < UG_COUNT(names); k++)
        for (int round = 0; round < 50; round++) {
            int fn = ug_function_named(names[k], strlen(names[k]));
            set_at_random(1, 1.5, 2.5);
            set_at_random(2, 0.5, 2);
            call(fn, RESULT, 1, 2);
            assert_agree(fn, 0, 0x1p-100);
        }
}

TEST(zeros_infinities_and_nans_behave_as_in_mpfr)
{
    static const double values[] = {0.0, -0.0, 1, -3, INFINITY, -INFINITY, NAN};
    for (size_t pair = 0; pair < UG_COUNT(values) * UG_COUNT(values); pair++)
        for (int fn = UG_FN_ADD; fn <= UG_FN_MAX; fn++) {
            set_bits(1, values[pair % UG_COUNT(values)], 0);
            set_bits(2, values[pair / UG_COUNT(values)], 0);
            call(fn, RESULT, 1, 2);
            assert_agree(fn, 0, 0x1p-102);
            apply((struct ug_fpop){
                UG_FP_COMPARE, .mode = 1 << fn % 4, .count = 2, .result = RESULT, {1, 2}});
            assert_int_equal(pairs->bits[RESULT], mpfr->bits[RESULT]);
        }
    assert_false(pairs->run.facts.out_of_range);
}

TEST(ties_are_exact)
{
    for (int k = 1; k < 300; k++) {
        set_bits(1, k, 0);
        set_bits(2, 0.1, UG_TAG_LITERAL);
        call(UG_FN_MUL, 3, 1, 2);
        call(UG_FN_RCP, 2, 2, 0);
        call(UG_FN_MUL, 3, 3, 2);
        apply((struct ug_fpop){
            UG_FP_TO_INTEGER, UG_INT32, .rounding = UG_DOWN, 1, .result = RESULT, {3}});
        assert_int_equal(pairs->bits[RESULT], k);
        apply((struct ug_fpop){
            UG_FP_COMPARE, .mode = UG_EQUAL, .count = 2, .result = RESULT, {3, 1}});
        assert_int_equal(pairs->bits[RESULT], 1);
        call(UG_FN_SUB, RESULT, 3, 1);
        assert_true(value_in(pairs, RESULT) == 0);
    }
    assert_true(pairs->run.facts.near_ties);
}

TEST(values_that_differ_only_in_their_low_parts_are_ordered)
{
    set(1, 1, 0x1p-70);
    set(2, 1, 0x1p-69);
    apply((struct ug_fpop){UG_FP_COMPARE, .mode = UG_LESS, .count = 2, .result = RESULT, {1, 2}});
    assert_int_equal(pairs->bits[RESULT], 1);
}

TEST(adding_the_magic_constant_rounds_to_an_integer)
{
    set_bits(2, 0x1.8p52, UG_TAG_LITERAL);
    set(1, 2.7, 0);
    call(UG_FN_ADD, RESULT, 1, 2);
    call(UG_FN_SUB, RESULT, RESULT, 2);
    assert_true(value_in(pairs, RESULT) == 3 && pairs->value.tail[0] == 0);
}

TEST(a_result_past_the_range_of_a_double_is_said_to_be)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        pairs->run.facts.out_of_range = false;
        set_bits(1, ldexp(1, sign * 400), 0);
        call(UG_FN_MUL, RESULT, 1, 1);
        assert_false(pairs->run.facts.out_of_range);
        call(UG_FN_MUL, RESULT, RESULT, 1);
        assert_true(pairs->run.facts.out_of_range);
    }
}

#define WITH_SYSTEMS(test) cmocka_unit_test_setup_teardown(test, open_systems, close_systems)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_SYSTEMS(basic_arithmetic_is_good_to_102_bits),
        WITH_SYSTEMS(a_difference_keeps_its_digits_through_cancellation),
        WITH_SYSTEMS(library_functions_are_good_to_100_bits),
        WITH_SYSTEMS(zeros_infinities_and_nans_behave_as_in_mpfr),
        WITH_SYSTEMS(ties_are_exact),
        WITH_SYSTEMS(values_that_differ_only_in_their_low_parts_are_ordered),
        WITH_SYSTEMS(adding_the_magic_constant_rounds_to_an_integer),
        WITH_SYSTEMS(a_result_past_the_range_of_a_double_is_said_to_be),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
