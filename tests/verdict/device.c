/* tests/verdict/device.c: does rounding explain what the GPU gave? */
#include "tests/verdict/story.h"

#define GPU .gpu = true
#define DEVICE "bug/device by device"
#define FLAKY "flaky/transient by flaky"

static bool is_launched(void **state, enum ug_cause fault, enum ug_cause allowed)
{
    const struct ending *ending = TELL(GPU, SEEN({"checked", .fault = fault}), .allowed = allowed);
    return !run_named(ending, "device")->stand_in;
}

TEST(a_fault_that_could_hang_a_gpu_is_not_launched)
{
    assert_true(is_launched(state, UG_CAUSE_RACE, 0));
    assert_false(is_launched(state, UG_CAUSE_UNINITIALISED, 0));
    assert_true(is_launched(state, UG_CAUSE_UNINITIALISED, UG_CAUSE_UNINITIALISED));
    assert_false(is_launched(state, UG_CAUSE_OUT_OF_BOUNDS, UG_CAUSE_OUT_OF_BOUNDS));
    assert_false(is_launched(state, UG_CAUSE_BARRIER, 0));
    assert_false(is_launched(state, UG_CAUSE_HANG, 0));
}

TEST(a_gpu_gets_two_minutes_and_ten_times_the_emulation)
{
    struct seen emulated = {"emulated", .takes = 10};
    ENDS("pass", GPU, SEEN(emulated, {"device", .takes = 220}));
    ENDS("bug/hang by first_runs", GPU, SEEN(emulated, {"device", .takes = 222}));
}

TEST(a_known_stack_overflow_takes_the_gpus_fault_as_a_note)
{
    struct seen fault = {"device", .end = UG_NATIVE_DEVICE_FAULT, .code = 700};
    ENDS("bug/device by first_runs", GPU, SEEN(fault));
    const struct ug_result *result =
        &TELL(GPU, SEEN(fault, {"emulated", .fault = UG_CAUSE_STACK, .stops = true}))->result;
    assert_int_equal(result->findings.count, 1);
    assert_string_equal(result->findings.items[0].notes.items[0].label, "on the GPU");
}

TEST(the_envelope_grows_only_while_something_lies_outside)
{
    assert_int_equal(runs_named(TELL(GPU, SEEN({"device", PORT, 8 * ULP})), "directed"), 0);
    const struct ending *ending =
        TELL(GPU, SEEN({"device", PORT, 16 * ULP}, {"directed", PORT, 2 * ULP}));
    assert_string_equal(outcome(ending), "pass");
    assert_int_equal(runs_named(ending, "directed"), 3);
    assert_int_equal(runs_named(ending, "noisy"), 0);
    assert_int_equal(runs_named(ending, "device"), 1);
}

TEST(a_gpu_is_accused_after_sixteen_noisy_runs_and_three_of_its_own)
{
    const struct ending *ending = TELL(GPU, SEEN({"device", PORT, 9 * ULP}));
    assert_string_equal(outcome(ending), DEVICE);
    assert_int_equal(runs_named(ending, "noisy"), 4);
    assert_int_equal(runs_named(ending, "more noisy"), 12);
    assert_int_equal(runs_named(ending, "device"), 3);
    ENDS("pass", GPU, SEEN({"device", PORT, 9 * ULP}, {"more noisy", PORT, 2 * ULP, .from = 11}));
}

TEST(logic_comes_before_the_device_and_the_device_before_drift)
{
    struct seen wrong = {"device", PORT, 0.1};
    ENDS("bug/logic by logic", GPU, SEEN({EVERY, PORT, 1e-9}, wrong));
    const struct ending *ending = TELL(GPU, SEEN({ROUNDING, PORT, 1e-4}, wrong));
    assert_string_equal(outcome(ending), DEVICE);
    assert_int_equal(ending->result.findings.count, 1);
}

TEST(an_optimised_build_that_alone_is_over_budget_is_no_part_of_the_envelope)
{
    ENDS("pass", SEEN({"emulated", PORT, 16 * ULP}));
    ENDS(DEVICE, SEEN({"emulated", PORT, 17 * ULP}));
    ENDS("drift/fast-math by drift_from_fast_math", SEEN({"emulated", PORT, 17 * ULP}),
         .facts.approximations = true);
}

TEST(a_wrong_value_that_does_not_repeat_is_flaky)
{
    ENDS(FLAKY, GPU, SEEN({"device", PORT, 0.1}, {"device", .from = 1}));
    ENDS("flaky/transient by first_runs", GPU, .options.repeat = 3,
         SEEN({"device", .from = 2, .end = UG_NATIVE_DEVICE_FAULT}));
}

TEST(between_runs_one_bit_counts_unless_atomics_explain_it)
{
    struct story story = {GPU, .options.repeat = 9, SEEN({"device", PORT, ULP, .from = 8})};
    assert_string_equal(outcome(tell(*state, &story)), FLAKY);
    story.facts.atomics = true;
    assert_true(remarks(tell(*state, &story), "9 runs showed no transient fault"));
    story.seen[0].off = 9 * ULP;
    assert_string_equal(outcome(tell(*state, &story)), FLAKY);
    story.gpu = false;
    assert_true(remarks(tell(*state, &story), "was not repeated"));
}

TEST(without_lifting_the_budget_alone_judges)
{
    const char *over = "undecided/reference by unlifted_budget";
    const struct ending *ending = TELL(GPU, .unlifted = true, SEEN({"device", PORT, 16 * ULP}));
    assert_string_equal(outcome(ending), "pass");
    assert_int_equal(ending->runs.count, 2);
    ENDS(over, GPU, .unlifted = true, SEEN({"device", PORT, 17 * ULP}));
    ENDS(over, GPU, .unlifted = true, .golden = {UG_FLOAT, 17 * ULP});
    ENDS("error/case by native_reference", GPU, .unlifted = true,
         SEEN({"native", ORIGINAL, .end = UG_NATIVE_CRASHED}));
}

TEST(without_lifting_a_change_of_a_thousand_budgets_is_flaky)
{
    struct story story = {GPU, .unlifted = true,
                          SEEN({"device", PORT, 17000 * ULP}, {"device", .from = 1})};
    assert_string_equal(outcome(tell(*state, &story)), FLAKY);
    story.seen[0].off = 15000 * ULP;
    assert_string_equal(outcome(tell(*state, &story)), "undecided/reference by unlifted_budget");
}

int test_device(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fault_that_could_hang_a_gpu_is_not_launched),
        cmocka_unit_test(a_gpu_gets_two_minutes_and_ten_times_the_emulation),
        cmocka_unit_test(a_known_stack_overflow_takes_the_gpus_fault_as_a_note),
        cmocka_unit_test(the_envelope_grows_only_while_something_lies_outside),
        cmocka_unit_test(a_gpu_is_accused_after_sixteen_noisy_runs_and_three_of_its_own),
        cmocka_unit_test(logic_comes_before_the_device_and_the_device_before_drift),
        cmocka_unit_test(an_optimised_build_that_alone_is_over_budget_is_no_part_of_the_envelope),
        cmocka_unit_test(a_wrong_value_that_does_not_repeat_is_flaky),
        cmocka_unit_test(between_runs_one_bit_counts_unless_atomics_explain_it),
        cmocka_unit_test(without_lifting_the_budget_alone_judges),
        cmocka_unit_test(without_lifting_a_change_of_a_thousand_budgets_is_flaky),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
