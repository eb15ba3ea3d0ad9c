/* tests/verdict/sizes.c: the full size of a case, here four times its small one. */
#include "tests/verdict/story.h"

#define SAMPLED .has_small = true, .facts.blocks = 1000
/* Several launches, so that no sample speaks. */
#define WHOLE .has_small = true, .gpu = true, .facts.launches = 2
#define GROSS "bug/logic by full_difference"
#define UNSURE "undecided/reference by full_difference"

TEST(drift_at_the_small_size_leaves_room_for_a_bug_at_the_full_one)
{
    struct story story = {SAMPLED, SEEN({ROUNDING, PORT, 1e-4}),
                          .full = {{EVERY, .fault = UG_CAUSE_LAUNCH, .stops = true}}};
    assert_int_equal(ug_result_cause(&tell(*state, &story)->result), UG_CAUSE_LAUNCH);
    story.seen[0].name = EVERY;
    const struct ending *ending = tell(*state, &story);
    assert_true(remarks(ending, "the small size decides"));
    assert_int_equal(runs_named(ending, "end blocks"), 0);
}

TEST(of_faults_beside_skipped_blocks_only_some_are_believed)
{
    ENDS("bug/launch by end_blocks", SAMPLED, .full = {{EVERY, .fault = UG_CAUSE_LAUNCH}});
    ENDS("pass", SAMPLED, .full = {{EVERY, .fault = UG_CAUSE_HANG}});
    ENDS("bug/race by more_blocks", .has_small = true, .facts.blocks = 64,
         .full = {{"more blocks", .fault = UG_CAUSE_RACE}});
}

static uint64_t blocks_sampled(void **state, uint64_t steps_a_block)
{
    return run_named(TELL(SAMPLED, .facts.steps = steps_a_block), "exact blocks")
        ->options.block_sample;
}

TEST(cheaper_blocks_make_a_larger_sample)
{
    assert_int_equal(blocks_sampled(state, 10), 64);
    assert_int_equal(blocks_sampled(state, 10000), 26);
    assert_int_equal(blocks_sampled(state, 1000000), 4);
}

TEST(blocks_that_affect_each_other_are_not_compared)
{
    assert_true(remarks(TELL(SAMPLED, .full = {{"more blocks", PORT, ULP}}), "not independent"));
    assert_true(remarks(TELL(SAMPLED), "64 of 1000 blocks"));
}

TEST(a_sample_gets_a_fifth_of_the_time_and_the_original_four)
{
    struct story story = {
        SAMPLED, .gpu = true, .seconds_left = 100,
        .full = {{"exact blocks", .takes = 19}, {"native", ORIGINAL, .takes = 79}}};
    const struct ending *ending = tell(*state, &story);
    assert_true(remarks(ending, "in exact arithmetic") && remarks(ending, "all 64 elements"));
    story.full[0].takes = 21;
    story.full[1].takes = 81;
    ending = tell(*state, &story);
    assert_true(remarks(ending, "no block was emulated") && !remarks(ending, "all 64 elements"));
    assert_int_equal(ending->result.warnings.items[0].cause, UG_CAUSE_COVERAGE);
}

TEST(a_sample_tells_logic_from_rounding_and_both_from_the_gpu)
{
    ENDS(GROSS, SAMPLED, .full = {{EVERY, PORT, 0.1, 8}});
    ENDS("drift/rounding by full_difference", SAMPLED, .full = {{ROUNDING, PORT, 17 * ULP}});
    ENDS("drift/rounding by full_difference", SAMPLED, .gpu = true,
         .full = {{"device", PORT, 60 * ULP}});
    ENDS(UNSURE, SAMPLED, .gpu = true, .full = {{"device", PORT, 68 * ULP}});
    assert_true(remarks(TELL(SAMPLED, .gpu = true, .full = {{"native", ORIGINAL, 60 * ULP}}),
                        "it is the native original that errs"));
}

TEST(two_sides_that_both_round_get_twice_the_budget)
{
    ENDS("pass", WHOLE, .full = {{EVERY, PORT, 32 * ULP}});
    ENDS(UNSURE, WHOLE, .full = {{EVERY, PORT, 33 * ULP}});
}

TEST(only_a_gross_difference_in_eight_elements_is_a_bug)
{
    /* 64 times half an ULP, grown four times. */
    ENDS(GROSS, WHOLE, .full = {{EVERY, PORT, 130 * ULP, 8}});
    ENDS(UNSURE, WHOLE, .full = {{EVERY, PORT, 126 * ULP, 8}});
    ENDS(UNSURE, WHOLE, .full = {{EVERY, PORT, 0.1, 7}});
    ENDS(UNSURE, WHOLE, SEEN({ROUNDING, PORT, ULP}), .full = {{EVERY, PORT, 130 * ULP, 8}});
    ENDS(GROSS, WHOLE, .type = UG_INT32, .ulps = NAN, .full = {{EVERY, PORT, 1}});
}

TEST(what_one_ulp_of_the_inputs_also_does_is_chaos)
{
    ENDS(UNSURE, WHOLE, .full = {{EVERY, PORT, 0.1, 8}, {"nudged inputs", PORT, 0.098, 8}});
    ENDS(GROSS, WHOLE, .full = {{EVERY, PORT, 0.1, 8}, {"nudged inputs", PORT, 0.099, 8}});
}

TEST(the_full_size_is_repeated_too)
{
    ENDS("flaky/transient by flaky", WHOLE, .options.repeat = 2,
         .full = {{"device", PORT, ULP, .from = 1, .to = 1}});
}

TEST(atomics_may_differ_between_repeats_with_no_reference)
{
    struct story story = {
        WHOLE, .facts.atomics = true, .options.repeat = 3,
        .full = {{"native", ORIGINAL, .end = UG_NATIVE_CRASHED}, {"device", PORT, .wobble = ULP}}};
    assert_string_equal(outcome(tell(*state, &story)), "pass");
    story.full[1] = (struct seen){"device", PORT, 0.5, .from = 1, .to = 1};
    assert_string_equal(outcome(tell(*state, &story)), "flaky/transient by flaky");
}

int test_sizes(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drift_at_the_small_size_leaves_room_for_a_bug_at_the_full_one),
        cmocka_unit_test(of_faults_beside_skipped_blocks_only_some_are_believed),
        cmocka_unit_test(cheaper_blocks_make_a_larger_sample),
        cmocka_unit_test(blocks_that_affect_each_other_are_not_compared),
        cmocka_unit_test(a_sample_gets_a_fifth_of_the_time_and_the_original_four),
        cmocka_unit_test(a_sample_tells_logic_from_rounding_and_both_from_the_gpu),
        cmocka_unit_test(two_sides_that_both_round_get_twice_the_budget),
        cmocka_unit_test(only_a_gross_difference_in_eight_elements_is_a_bug),
        cmocka_unit_test(what_one_ulp_of_the_inputs_also_does_is_chaos),
        cmocka_unit_test(the_full_size_is_repeated_too),
        cmocka_unit_test(atomics_may_differ_between_repeats_with_no_reference),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
