/* tests/check/logic.c: what fakes a logic bug, what must not hide one, and finding its line. */
#include "tests/check/scenario.h"

#define DOUBLES .check = "d: {ulp: 16}"

TEST(a_float_literal_means_its_decimal_text)
{
    assert_verdict(CHECK(TENTH), "pass");
    assert_verdict(CHECK(COMPLEMENT, .check = "y: {rel: 1e-4}"), "pass");
}

TEST(pi_to_seven_digits_is_pi_and_to_six_is_a_bug)
{
    assert_verdict(CHECK(CIRCLE), "pass");
    const struct ug_result *result = CHECK(CIRCLE, 1);
    assert_blamed(result, "bug/logic", "short pi");
    note_saying(result, "repair", "3.14159265358979 for 3.14159");
    assert_true(result->precision >= 511);
}

TEST(a_reciprocal_matches_but_a_constant_off_by_a_millionth_does_not)
{
    assert_verdict(CHECK(GRAVITY), "pass");
    assert_blamed(CHECK(GRAVITY, 1, .check = "y: {rel: 1e-3}"), "bug/logic", "gravity");
}

TEST(a_constant_folded_by_hand_matches_its_factors)
{
    /* Near 180 degrees the last digit of the constant is worth more than this budget. */
    assert_verdict(CHECK(DEGREES, .fill = "uniform(170, 179)", .check = "y: {abs: 5e-7}"), "pass");
}

TEST(a_famous_constant_needs_no_counterpart)
{
    assert_verdict(CHECK(UNRELATED_CONSTANT, 1, .fill = "uniform(2, 1000)", .check = "y: {ulp: 3}"),
                   "pass");
}

TEST(a_long_literal_with_no_counterpart_gets_a_floor)
{
    assert_verdict(CHECK(UNRELATED_CONSTANT), "pass");
}

TEST(a_floor_over_the_budget_leaves_the_case_undecided)
{
    assert_blamed(CHECK(DECAY, .steps = 10000, .n = 2, .check = "y: {rel: 1e-5}"),
                  "undecided/literals", "decay");
    assert_verdict(CHECK(DECAY, .steps = 2, .n = 2, .check = "y: {rel: 1e-5}"), "pass");
}

TEST(a_stray_term_is_a_bug_however_far_within_budget)
{
    assert_verdict(CHECK(STRAY_TERM, DOUBLES), "pass");
    assert_verdict(CHECK(STRAY_TERM, 1, DOUBLES), "bug/logic");
}

TEST(exact_ties_fake_no_gap)
{
    static const enum scenario tied[] = {CELL_INDEX, TIME_LOOP, ROOT_OF_ZERO, FIXED_POINT,
                                         THRESHOLD};
    for (size_t i = 0; i < UG_COUNT(tied); i++)
        assert_verdict(CHECK(tied[i], .n = 299, .check = "y: {abs: 4}"), "pass");
}

TEST(greater_for_greater_or_equal_is_still_a_bug)
{
    const struct ug_result *result = CHECK(THRESHOLD, 1, .check = "y: {abs: 4}");
    assert_verdict(result, "bug/logic");
    assert_int_equal(result->findings.items[0].index, 3);
}

TEST(a_recurrence_that_converges_to_the_wrong_limit_is_not_settled)
{
    const struct ug_result *result = CHECK(MULLER, .steps = 200, .n = 1, DOUBLES);
    assert_verdict(result, "drift/unstable");
    note_saying(result, "worst", "is 100, and should be 6");
    assert_true(result->precision >= 1023);
}

TEST(a_map_that_runs_out_of_bits_is_not_settled)
{
    const struct ug_result *result = CHECK(DOUBLING, .steps = 300, .n = 1, DOUBLES);
    assert_verdict(result, "drift/unstable");
    note_saying(result, "worst", "is 0, and should be 0.285714");
}

TEST(chaos_is_drift_and_hides_no_wrong_constant)
{
    struct trial chaos = {LOGISTIC, .steps = 1000, .n = 1, .fill = "0.3", DOUBLES};
    const struct ug_result *result = check_trial(*state, chaos);
    assert_verdict(result, "drift");
    assert_int_equal(result->precision, 2047);
    chaos.variant = 1;
    assert_blamed(check_trial(*state, chaos), "bug/logic", "logistic");
    chaos.steps = 10000;
    assert_verdict(check_trial(*state, chaos), "undecided/unsettled");
}

TEST(a_large_negative_mask_is_as_good_as_minus_infinity)
{
    assert_verdict(CHECK(MASK), "pass");
}

TEST(a_term_that_255_bits_absorb_is_no_gap)
{
    assert_verdict(CHECK(ABSORBED, DOUBLES), "drift");
}

TEST(noise_around_an_exact_zero_settles)
{
    assert_verdict(CHECK(SINE_OF_PI, DOUBLES), "pass");
}

TEST(a_magic_constant_rounds_to_an_integer)
{
    assert_verdict(CHECK(MAGIC, .fill = "uniform(-100, 100)", .check = "y: {abs: 0}"), "pass");
}

TEST(compensated_summation_needs_no_rule)
{
    const struct ug_result *result = CHECK(KAHAN, .steps = 500, .check = "y: {ulp: 2}");
    assert_verdict(result, "pass");
    assert_true(has_remark(result, "the port is closer to the truth than the CPU code"));
}

TEST(two_sides_that_drift_together_are_drift)
{
    const struct ug_result *result = CHECK(MASKED_ROW, .n = 8, .fill = "i");
    assert_verdict(result, "drift");
    assert_true(has_remark(result, "the original, as written, is itself over the budget"));
}

TEST(a_loop_that_a_tie_ends_as_written_is_as_long_in_the_reference)
{
    assert_verdict(CHECK(COUNTED_TENTHS), "pass");
}

TEST(a_gap_after_a_trick_on_bits_is_undecided_until_a_method_is_given)
{
    assert_blamed(CHECK(FAST_RSQRT), "undecided/bits", "bits");
    assert_blamed(CHECK(NARROWING, DOUBLES), "undecided/bits", "narrowing");
    assert_verdict(CHECK(FAST_RSQRT, .check = "y: {rel: 2e-3, method: 2e-3}"), "pass");
    assert_verdict(CHECK(FAST_RSQRT, .check = "y: {rel: 2e-3, method: 1e-5}"), "bug/logic");
}

TEST(another_tolerance_is_undecided_until_a_method_is_given)
{
    assert_blamed(CHECK(NEWTON), "undecided/tolerance", "newton");
    assert_verdict(CHECK(SLOW_ITERATION, .n = 4), "undecided/tolerance");
    assert_blamed(CHECK(EPSILON), "undecided/tolerance", "epsilon");
    assert_verdict(CHECK(NEWTON, .check = "y: {ulp: 16, method: 1e-7}"), "pass");
}

TEST(a_tolerance_excuses_no_other_difference)
{
    assert_verdict(CHECK(NEWTON, 1), "bug/logic");
    assert_blamed(CHECK(WRONG_THRESHOLD, .n = 64), "bug/logic", "threshold");
    assert_blamed(CHECK(LOWEST), "bug/logic", "lowest");
}

TEST(a_reference_of_nans_proves_nothing)
{
    assert_verdict(CHECK(UNRELATED_CONSTANT, .fill = "-1"), "undecided/reference");
    assert_verdict(CHECK(UNRELATED_CONSTANT, .fill = "i - 3"), "pass");
}

TEST(a_faulty_original_is_no_reference)
{
    assert_blamed(CHECK(FAULTY_ORIGINAL), "undecided/reference", "overrun");
}

TEST(the_twin_of_an_original_must_reproduce_its_native_run)
{
    const struct ug_result *result = CHECK(TWO_FACED_ORIGINAL);
    assert_verdict(result, "undecided/reference");
    note_saying(result, "values", "natively");
}

TEST(a_wrong_sign_is_repaired_whatever_the_structure)
{
    assert_verdict(CHECK(POLYNOMIAL), "pass");
    const struct ug_result *result = CHECK(POLYNOMIAL, 1);
    assert_blamed(result, "bug/logic", "sign");
    note_saying(result, "repair", "second operand of '+' negated");
    result = CHECK(POLYNOMIAL, 2);
    assert_blamed(result, "bug/logic", "swapped");
    note_saying(result, "repair", "result of '-' negated");
}

TEST(n_for_n_minus_one_is_repaired_by_their_ratio)
{
    assert_verdict(CHECK(VARIANCE), "pass");
    const struct ug_result *result = CHECK(VARIANCE, 1);
    assert_blamed(result, "bug/logic", "divisor");
    note_saying(result, "pattern", "all 32 elements; each is 0.968245837 times");
}

TEST(a_wrong_index_is_named_by_the_input_that_it_reads)
{
    const struct ug_result *result = CHECK(STENCIL, 1);
    assert_blamed(result, "bug/logic", "index");
    note_saying(result, "inputs", "y[15] reads x[17]; the original reads x[16]");
}

TEST(an_element_dropped_from_a_tree_is_named)
{
    assert_verdict(CHECK(TREE_SUM, .n = 33), "pass");
    const struct ug_result *result = CHECK(TREE_SUM, 1, .n = 33);
    assert_blamed(result, "bug/logic", "tree");
    note_saying(result, "inputs", "y[0] never reads x[32]");
}

TEST(integers_are_compared_without_a_precision)
{
    const struct ug_result *result = CHECK(INTEGERS, .n = 200, .check = "k: {}");
    assert_verdict(result, "pass");
    assert_int_equal(result->precision, 0);
    result = CHECK(INTEGERS, 1, .n = 200, .check = "k: {abs: 5}");
    assert_blamed(result, "bug/logic", "integer");
    note_saying(result, "pattern", "1 in every 32, from index 31; each is off by 1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_float_literal_means_its_decimal_text),
        cmocka_unit_test(pi_to_seven_digits_is_pi_and_to_six_is_a_bug),
        cmocka_unit_test(a_reciprocal_matches_but_a_constant_off_by_a_millionth_does_not),
        cmocka_unit_test(a_constant_folded_by_hand_matches_its_factors),
        cmocka_unit_test(a_famous_constant_needs_no_counterpart),
        cmocka_unit_test(a_long_literal_with_no_counterpart_gets_a_floor),
        cmocka_unit_test(a_floor_over_the_budget_leaves_the_case_undecided),
        cmocka_unit_test(a_stray_term_is_a_bug_however_far_within_budget),
        cmocka_unit_test(exact_ties_fake_no_gap),
        cmocka_unit_test(greater_for_greater_or_equal_is_still_a_bug),
        cmocka_unit_test(a_recurrence_that_converges_to_the_wrong_limit_is_not_settled),
        cmocka_unit_test(a_map_that_runs_out_of_bits_is_not_settled),
        cmocka_unit_test(chaos_is_drift_and_hides_no_wrong_constant),
        cmocka_unit_test(a_large_negative_mask_is_as_good_as_minus_infinity),
        cmocka_unit_test(a_term_that_255_bits_absorb_is_no_gap),
        cmocka_unit_test(noise_around_an_exact_zero_settles),
        cmocka_unit_test(a_magic_constant_rounds_to_an_integer),
        cmocka_unit_test(compensated_summation_needs_no_rule),
        cmocka_unit_test(two_sides_that_drift_together_are_drift),
        cmocka_unit_test(a_loop_that_a_tie_ends_as_written_is_as_long_in_the_reference),
        cmocka_unit_test(a_gap_after_a_trick_on_bits_is_undecided_until_a_method_is_given),
        cmocka_unit_test(another_tolerance_is_undecided_until_a_method_is_given),
        cmocka_unit_test(a_tolerance_excuses_no_other_difference),
        cmocka_unit_test(a_reference_of_nans_proves_nothing),
        cmocka_unit_test(a_faulty_original_is_no_reference),
        cmocka_unit_test(the_twin_of_an_original_must_reproduce_its_native_run),
        cmocka_unit_test(a_wrong_sign_is_repaired_whatever_the_structure),
        cmocka_unit_test(n_for_n_minus_one_is_repaired_by_their_ratio),
        cmocka_unit_test(a_wrong_index_is_named_by_the_input_that_it_reads),
        cmocka_unit_test(an_element_dropped_from_a_tree_is_named),
        cmocka_unit_test(integers_are_compared_without_a_precision),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
