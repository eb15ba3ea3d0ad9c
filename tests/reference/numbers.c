/* tests/reference/numbers.c: wide values, and the models of rounding. x[i] is i + 1, but x[5] is
 * 0.3f. */
#include <math.h>

#include "tests/reference/runner.h"

enum { ROUTES = 9 };
#define IN_MPFR .options.system = UG_SYSTEM_MPFR
#define IN_DOUBLE .options.system = UG_SYSTEM_DOUBLE

/* y[i] * denominator - numerator, with nothing rounded that matters. */
static double residue(const struct ug_run *run, size_t i, double numerator, double denominator)
{
    const struct ug_array *y = &run->outputs[0];
    return fma(y_of(run, i), denominator, -numerator) + denominator * (y->tail ? y->tail[i] : 0);
}

TEST(wide_values_survive_every_way_of_moving_them)
{
    for (int route = 0; route < ROUTES; route++) {
        const struct ug_run *exact = RUN(KERNEL_third_by_route, route, IN_MPFR);
        const struct ug_run *doubled = RUN(KERNEL_third_by_route, route, IN_DOUBLE);
        if (fabs(residue(exact, 70, 71, 3)) > 1e-29 || fabs(residue(doubled, 70, 71, 3)) > 1e-13 ||
            exact->losses.count || doubled->losses.count)
            fail_msg("route %d is off by %g, and in double by %g", route, residue(exact, 70, 71, 3),
                     residue(doubled, 70, 71, 3));
    }
}

TEST(double_doubles_travel_and_outlast_collections_too)
{
    const struct ug_run_options in_pairs = {UG_SYSTEM_DOUBLE_DOUBLE};
    for (int route = 0; route < ROUTES; route++)
        assert_true(fabs(residue(RUN(KERNEL_third_by_route, route, .options = in_pairs), 70, 71,
                                 3)) < 1e-28);
    assert_true(fabs(residue(RUN(KERNEL_tenth, .options = in_pairs), 0, 1, 10)) < 1e-31);
    assert_true(fabs(residue(RUN(KERNEL_long_sum, 3000, .options = in_pairs), 6, 7000, 1)) < 1e-24);
}

TEST(a_value_whose_bits_are_cut_is_a_loss)
{
    for (int is_input = 0; is_input < 2; is_input++) {
        const struct ug_run *run = RUN(KERNEL_third_by_bits, is_input, IN_MPFR);
        assert_int_equal(run->losses.count, 1);
        assert_int_equal(run->losses.items[0].line, line_of(*state, "bits"));
        assert_int_equal(run->outputs[0].flags[5], UG_FROM_BITS);
    }
}

TEST(as_compiled_a_literal_is_its_bits_unless_its_text_is_asked_for)
{
    struct ug_run_options options = {UG_SYSTEM_COMPILED, .precision = 127};
    assert_true(residue(RUN(KERNEL_tenth, .options = options), 0, 0.1f, 1) == 0);
    options.exact_literals = true;
    assert_true(fabs(residue(RUN(KERNEL_tenth, .options = options), 0, 1, 10)) < 1e-31);
    for (int route = 0; route < ROUTES; route++)
        assert_true(fabs(residue(RUN(KERNEL_third_by_route, route, .options = options), 70, 71,
                                 3)) < 1e-29);
}

TEST(a_literal_is_its_decimal_text)
{
    const struct ug_run *run = RUN(KERNEL_tenth, IN_MPFR);
    assert_true(fabs(residue(run, 0, 1, 10)) < 1e-31);
    assert_string_equal(run->constants.items[0].text, "0.1");
    assert_true(y_of(RUN(KERNEL_tenth, IN_DOUBLE), 0) == 0.1);
    assert_true(y_of(RUN(KERNEL_tenth), 0) == 0.1f);
    struct ug_constant other = {UG_FLOAT, ug_float_bits(0.1f), "8", .reciprocal = true};
    assert_true(y_of(RUN(KERNEL_tenth, IN_MPFR, .options.substitutes = {&other, 1}), 0) == 0.125);
}

TEST(an_input_equals_the_literal_that_it_was_filled_with)
{
    for (enum ug_system system = UG_SYSTEM_IEEE; system <= UG_SYSTEM_MPFR; system++) {
        const struct ug_run *run = RUN(KERNEL_sentinel, .options.system = system);
        assert_true(y_of(run, 5) == 1 && y_of(run, 4) == 0);
    }
}

TEST(integers_cut_from_a_float_compare_as_integers)
{
    for (enum ug_system system = UG_SYSTEM_IEEE; system <= UG_SYSTEM_MPFR; system++) {
        const struct ug_run *run = RUN(KERNEL_same_binade, 127, .options.system = system);
        assert_true(y_of(run, 1) == 0 && y_of(run, 3) == 1);
    }
}

TEST(a_swap_loop_keeps_addends_too_small_for_its_bits)
{
    assert_true(y_of(RUN(KERNEL_tiny_addends), 0) == 1);
    assert_true(fabs(y_of(RUN(KERNEL_tiny_addends, IN_MPFR), 0) - (1 + 127e-9)) < 1e-15);
    assert_true(fabs(y_of(RUN(KERNEL_tiny_addends, IN_DOUBLE), 0) - (1 + 127e-9)) < 1e-13);
}

TEST(live_values_outlast_many_collections)
{
    const struct ug_run *run = RUN(KERNEL_long_sum, 3000, IN_MPFR);
    for (size_t i = 6; i < 128; i++)
        assert_true(fabs(residue(run, i, 1000.0 * (double)(i + 1), 1)) < 1e-25);
}

TEST(the_quick_loop_and_the_general_one_agree)
{
    const struct request requests[] = {
        {KERNEL_long_sum, 50}, {KERNEL_third_by_route, 8}, {KERNEL_tenth}, {KERNEL_promotion}};
    for (size_t k = 0; k < UG_COUNT(requests); k++) {
        struct request request = requests[k];
        request.options.system = UG_SYSTEM_MPFR;
        const struct ug_run *quick = run_kernel(*state, request);
        request.options.record = true;
        const struct ug_run *general = run_kernel(*state, request);
        for (size_t i = 0; i < 128; i++)
            assert_true(ug_array_difference(&quick->outputs[0], i, &general->outputs[0], i) == 0);
    }
}

TEST(the_rounded_model_is_ieee_bit_for_bit)
{
    const struct ug_run *ieee = RUN(KERNEL_long_sum, 500);
    const struct ug_run *rounded = RUN(KERNEL_long_sum, 500, .options.system = UG_SYSTEM_ROUNDED);
    for (size_t i = 0; i < 128; i++)
        assert_true(y_of(ieee, i) == y_of(rounded, i));
    assert_true(
        RUN(KERNEL_third_by_route, 8, .options.system = UG_SYSTEM_ROUNDED)->facts.out_of_range);
}

TEST(directed_runs_enclose_the_truth)
{
    const struct ug_run *down = RUN(KERNEL_long_sum, 300, .options.direction = UG_DOWN);
    const struct ug_run *up = RUN(KERNEL_long_sum, 300, .options.direction = UG_UP);
    assert_true(y_of(down, 0) < 100 && 100 < y_of(up, 0));
    assert_true(y_of(down, 2) == 300 && y_of(up, 2) == 300);
    volatile float one = 1;
    assert_true(one + 0x1p-30f == 1);
}

TEST(noise_is_seeded_small_and_spares_exact_results)
{
    double values[3];
    for (int k = 0; k < 3; k++) {
        const struct ug_run *run =
            RUN(KERNEL_long_sum, 300, .options.system = UG_SYSTEM_NOISE, .options.seed = k / 2);
        values[k] = y_of(run, 0);
        assert_true(values[k] != 100 && fabs(values[k] - 100) < 300 * 100 * 0x1p-23);
        assert_true(y_of(run, 2) == 300);
    }
    assert_true(values[0] == values[1] && values[1] != values[2]);
}

TEST(results_are_the_same_on_any_number_of_threads)
{
    const struct request requests[] = {{KERNEL_long_sum, 3000, 16, 8},
                                       {KERNEL_bytes_and_halves, 0, 128, 1}};
    for (size_t k = 0; k < UG_COUNT(requests); k++)
        for (enum ug_system system = UG_SYSTEM_IEEE; system <= UG_SYSTEM_MPFR; system++) {
            struct request request = requests[k];
            request.options.system = system;
            const struct ug_run *alone = run_kernel(*state, request);
            request.options.threads = 5;
            const struct ug_run *shared = run_kernel(*state, request);
            assert_int_equal(alone->facts.steps, shared->facts.steps);
            for (size_t i = 0; i < 128; i++)
                assert_true(ug_array_difference(&alone->outputs[0], i, &shared->outputs[0], i) ==
                            0);
        }
}

TEST(a_fault_on_any_thread_is_found_as_on_one)
{
    const struct ug_run *run = RUN(KERNEL_long_sum, 3000, 17, 8, IN_MPFR, .options.threads = 4);
    ASSERT_FOUND(run, UG_CAUSE_OUT_OF_BOUNDS, "sum", "x[128]");
    assert_int_equal(run->findings.items[0].block[0], 16);
}

TEST(a_sample_of_blocks_has_the_first_and_the_last)
{
    const struct ug_run *run =
        CHECKED(KERNEL_tenth, .blocks = 128, .threads = 1, .options.block_sample = 10);
    size_t written = 0;
    for (size_t i = 0; i < 128; i++)
        written += !run->outputs[0].flags[i];
    assert_int_equal(written, 10);
    assert_false(run->outputs[0].flags[0] || run->outputs[0].flags[127]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wide_values_survive_every_way_of_moving_them),
        cmocka_unit_test(double_doubles_travel_and_outlast_collections_too),
        cmocka_unit_test(a_value_whose_bits_are_cut_is_a_loss),
        cmocka_unit_test(as_compiled_a_literal_is_its_bits_unless_its_text_is_asked_for),
        cmocka_unit_test(a_literal_is_its_decimal_text),
        cmocka_unit_test(an_input_equals_the_literal_that_it_was_filled_with),
        cmocka_unit_test(integers_cut_from_a_float_compare_as_integers),
        cmocka_unit_test(a_swap_loop_keeps_addends_too_small_for_its_bits),
        cmocka_unit_test(live_values_outlast_many_collections),
        cmocka_unit_test(the_quick_loop_and_the_general_one_agree),
        cmocka_unit_test(the_rounded_model_is_ieee_bit_for_bit),
        cmocka_unit_test(directed_runs_enclose_the_truth),
        cmocka_unit_test(noise_is_seeded_small_and_spares_exact_results),
        cmocka_unit_test(results_are_the_same_on_any_number_of_threads),
        cmocka_unit_test(a_fault_on_any_thread_is_found_as_on_one),
        cmocka_unit_test(a_sample_of_blocks_has_the_first_and_the_last),
    };
    return cmocka_run_group_tests(tests, compile_kernels, free_kernels);
}
