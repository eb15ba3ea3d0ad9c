/* tests/verdict/settling.c: how high the precision goes, and which gap is left there. */
#include "tests/verdict/story.h"

#define SETTLES_AT(bits, ...) assert_int_equal(TELL(__VA_ARGS__)->result.precision, bits)
#define LOGIC "bug/logic by logic"

TEST(a_reference_of_nothing_but_nans_is_none)
{
    ENDS("undecided/reference by all_nan",
         SEEN({EVERY, PORT, NAN, 16}, {EVERY, ORIGINAL, NAN, 16}));
    ENDS("pass", SEEN({EVERY, PORT, NAN, 15}, {EVERY, ORIGINAL, NAN, 15}));
}

TEST(a_port_that_double_gets_to_forty_bits_needs_one_rung)
{
    SETTLES_AT(127, SEEN({"widened", PORT, 0.9 * 0x1p-40}));
    SETTLES_AT(255, SEEN({"widened", PORT, 1.1 * 0x1p-40}));
    SETTLES_AT(255, .facts.near_ties = true);
}

TEST(an_instruction_settles_when_its_results_agree_or_vanish)
{
    SETTLES_AT(127, SEEN({"widened", .sum = 1 + 0.9e-9}));
    SETTLES_AT(255, SEEN({"widened", .sum = 1 + 1.1e-9}));
    SETTLES_AT(127, SEEN({"exact", .sum = 0.9 * 0x1p-30}));
    SETTLES_AT(255, SEEN({"exact", .sum = 1.1 * 0x1p-30}));
    SETTLES_AT(255, SEEN({"widened", .sum = 1e-300}));
}

TEST(a_gap_is_believed_from_511_bits)
{
    SETTLES_AT(511, SEEN({EVERY, PORT, 1e-9}));
    ENDS(LOGIC, SEEN({EVERY, PORT, 1e-9}));
    ENDS("pass", SEEN({EVERY, PORT, 1e-9, .to = 255}));
}

TEST(chaos_has_until_4095_bits_to_settle)
{
    ENDS("pass", SEEN({"exact", .wobble = 1e-3, .to = 1023}));
    ENDS("undecided/unsettled by unsettled", SEEN({"exact", .wobble = 1e-3, .to = 2047}));
    ENDS("undecided/unsettled by unsettled",
         SEEN({EVERY, PORT, 0.5}, {"exact", ORIGINAL, .wobble = 1e-9}));
}

TEST(a_rung_is_not_begun_without_the_time_for_it)
{
    struct seen loose = {"widened", PORT, 1e-3}, slow = {"exact", .takes = 10};
    ENDS("pass", SEEN(loose, slow), .seconds_left = 31);
    ENDS("undecided/unsettled by unsettled", SEEN(loose, slow), .seconds_left = 29);
}

TEST(a_loop_that_converges_may_take_longer_at_higher_precision)
{
    ENDS("pass", .facts.steps = 1000000, SEEN({"exact", .steps = 15900000}));
    ENDS("undecided/unsettled by fault_when_exact", .facts.steps = 1000000,
         SEEN({"exact", .steps = 16100000}));
    SETTLES_AT(127, .facts.steps = 1000000, SEEN({"widened", .steps = 4900000}));
    SETTLES_AT(255, .facts.steps = 1000000, SEEN({"widened", .steps = 5100000}));
}

TEST(a_gap_must_stand_well_above_the_last_change)
{
    struct seen gap = {EVERY, PORT, 1e-14};
    ENDS("pass", SEEN(gap, {"exact", PORT, 1e-14 * (1 + 1.0 / 15), .to = 127}));
    ENDS(LOGIC, SEEN(gap, {"exact", PORT, 1e-14 * (1 + 1.0 / 17), .to = 127}));
}

TEST(a_residual_that_double_gets_wrong_is_noisy_at_127_bits_too)
{
    struct seen rough = {"widened", PORT, 0x1p-41};
    ENDS("pass", .first = 1e-9, SEEN(rough, {"exact", PORT, 0.9 * 0x1p-78}));
    ENDS(LOGIC, .first = 1e-9, SEEN({EVERY, PORT, 1.1 * 0x1p-78}, rough));
}

TEST(half_the_bits_are_compared_and_at_most_a_hundred)
{
    ENDS("pass", SEEN({EVERY, PORT, 0.9 * 0x1p-63}));
    ENDS(LOGIC, SEEN({EVERY, PORT, 1.1 * 0x1p-63}));
    ENDS("pass", .facts.near_ties = true, SEEN({EVERY, PORT, 0.9 * 0x1p-100}));
    ENDS(LOGIC, .facts.near_ties = true, SEEN({EVERY, PORT, 1.1 * 0x1p-100}));
}

TEST(a_masked_weight_that_rounds_to_zero_is_no_gap)
{
    ENDS("pass", .first = 1e-300, SEEN({EVERY, PORT, 0.45 * 0x1p-149}));
    ENDS(LOGIC, .first = 1e-300, SEEN({EVERY, PORT, 0.55 * 0x1p-149}));
}

TEST(method_bounds_the_gap)
{
    assert_true(remarks(TELL(.method = 1.1e-7, SEEN({EVERY, PORT, 1e-7})), "two methods differ"));
    ENDS(LOGIC, .method = 0.9e-7, SEEN({EVERY, PORT, 1e-7}));
}

TEST(the_original_is_checked_only_when_it_is_in_doubt)
{
    struct seen overrun = {"checked", ORIGINAL, .fault = UG_CAUSE_OUT_OF_BOUNDS};
    const char *faulty = "undecided/reference by faulty_original";
    ENDS("pass", SEEN(overrun));
    ENDS(faulty, SEEN(overrun, {EVERY, PORT, 1e-9}));
    ENDS(faulty, SEEN(overrun, {"native", ORIGINAL, 17 * ULP}));
    ENDS(faulty, SEEN({"native", ORIGINAL, .end = UG_NATIVE_CRASHED}));
    struct seen stops = {"exact", ORIGINAL, .fault = UG_CAUSE_OUT_OF_BOUNDS, .stops = true};
    ENDS(faulty, SEEN(overrun, stops));
    ENDS("undecided/unsettled by fault_when_exact", SEEN(stops));
    ENDS("error/case by fault_when_exact", SEEN(stops), .allowed = UG_CAUSE_UNSETTLED);
}

TEST(the_native_original_must_lie_within_the_rounding_of_its_twin)
{
    struct seen native = {"native", ORIGINAL, 1e-3};
    ENDS("undecided/reference by unfaithful_twin",
         SEEN(native, {"directed", ORIGINAL, 1.2e-4}, {EVERY, PORT, 0.1}));
    ENDS("pass", SEEN(native, {"directed", ORIGINAL, 1.3e-4}));
}

TEST(an_unsettled_original_whose_noise_covers_the_gap_is_no_reference)
{
    ENDS("undecided/unsettled by unsettled", SEEN({"exact", ORIGINAL, .wobble = 1e-9}));
    ENDS("undecided/unsettled by unsettled", SEEN({"exact", ORIGINAL, .wobble = 1e-12}));
}

TEST(a_small_element_settles_by_its_own_digits)
{
    ENDS("undecided/unsettled by unsettled", .first = 1e-20, .golden.type = UG_DOUBLE,
         SEEN({"exact", .wobble = 1e-25}, {"widened", PORT, 0x1p-41}));
    ENDS(LOGIC, .first = 1e-26, SEEN({EVERY, PORT, -2e-26}, {"widened", PORT, 0x1p-41}));
}

TEST(method_cannot_vouch_for_an_element_that_it_swallows)
{
    ENDS("undecided/tolerance by method_over_elements", .first = 1e-9, .method = 1e-7,
         SEEN({EVERY, PORT, -2e-9}));
}

int test_settling(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reference_of_nothing_but_nans_is_none),
        cmocka_unit_test(a_port_that_double_gets_to_forty_bits_needs_one_rung),
        cmocka_unit_test(an_instruction_settles_when_its_results_agree_or_vanish),
        cmocka_unit_test(a_gap_is_believed_from_511_bits),
        cmocka_unit_test(chaos_has_until_4095_bits_to_settle),
        cmocka_unit_test(a_rung_is_not_begun_without_the_time_for_it),
        cmocka_unit_test(a_loop_that_converges_may_take_longer_at_higher_precision),
        cmocka_unit_test(a_gap_must_stand_well_above_the_last_change),
        cmocka_unit_test(a_residual_that_double_gets_wrong_is_noisy_at_127_bits_too),
        cmocka_unit_test(half_the_bits_are_compared_and_at_most_a_hundred),
        cmocka_unit_test(a_masked_weight_that_rounds_to_zero_is_no_gap),
        cmocka_unit_test(method_bounds_the_gap),
        cmocka_unit_test(the_original_is_checked_only_when_it_is_in_doubt),
        cmocka_unit_test(the_native_original_must_lie_within_the_rounding_of_its_twin),
        cmocka_unit_test(an_unsettled_original_whose_noise_covers_the_gap_is_no_reference),
        cmocka_unit_test(a_small_element_settles_by_its_own_digits),
        cmocka_unit_test(method_cannot_vouch_for_an_element_that_it_swallows),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
