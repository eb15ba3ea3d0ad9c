/* tests/verdict/faults.c: does the port have a fault, and can it be checked in time? */
#include "tests/verdict/story.h"

TEST(a_faithful_port_costs_seven_runs)
{
    static const char *const names[] = {"checked", "emulated", "exact", "exact",
                                        "widened", "native",   "device"};
    const struct ending *ending = TELL(.ulps = 16);
    assert_string_equal(outcome(ending), "pass");
    assert_int_equal(ending->runs.count, UG_COUNT(names));
    for (size_t n = 0; n < UG_COUNT(names); n++)
        assert_string_equal(ending->runs.items[n].name, names[n]);
    assert_int_equal(ending->result.precision, 127);
}

TEST(a_fault_comes_before_logic_unless_it_is_allowed)
{
    struct story racy = {SEEN({EVERY, PORT, 0.1}, {"checked", PORT, 0.1, .fault = UG_CAUSE_RACE})};
    const struct ending *ending = tell(*state, &racy);
    assert_string_equal(outcome(ending), "bug/race by checked_fault");
    assert_int_equal(ending->result.findings.count, 1);
    assert_int_equal(runs_named(ending, "exact") + runs_named(ending, "widened"), 1);
    racy.allowed = UG_CAUSE_RACE;
    assert_string_equal(outcome(tell(*state, &racy)), "bug/logic by logic");
}

TEST(the_optimised_build_is_heard_only_where_the_source_has_no_fault)
{
    struct seen deep = {"emulated", .fault = UG_CAUSE_STACK, .stops = true};
    ENDS("bug/stack by emulated_fault", SEEN(deep));
    assert_int_equal(TELL(SEEN(deep, {"checked", .fault = UG_CAUSE_RACE}))->result.findings.count,
                     1);
    ENDS("pass", SEEN({"emulated", .error = UG_CAUSE_UNSUPPORTED}));
    ENDS("error/limit by emulated_fault", SEEN({"emulated", .error = UG_CAUSE_LIMIT}));
    ENDS("error/unsupported by checked_fault", SEEN({"checked", .error = UG_CAUSE_UNSUPPORTED}));
}

TEST(a_fault_that_ends_the_run_cannot_be_allowed)
{
    ENDS("error/case by allowed_fault_ends_run", .allowed = UG_CAUSE_BARRIER,
         SEEN({"checked", .fault = UG_CAUSE_BARRIER, .stops = true}));
    ENDS("pass", .allowed = UG_CAUSE_BARRIER, SEEN({"checked", .fault = UG_CAUSE_BARRIER}));
}

TEST(a_bug_outlives_a_later_error_and_a_pass_does_not)
{
    struct seen slow = {"exact", ORIGINAL, .error = UG_CAUSE_LIMIT};
    ENDS("error/limit by first_rung", SEEN(slow));
    const struct ending *ending = TELL(SEEN(slow, {"checked", .fault = UG_CAUSE_RACE}));
    assert_int_equal(ending->result.verdict, UG_BUG);
    assert_true(remarks(ending, "stopped early"));
}

#define MANY_BLOCKS .facts = {.blocks = 1000, .steps = 1000}

TEST(only_a_checked_run_of_over_three_seconds_is_timed)
{
    assert_int_equal(runs_named(TELL(MANY_BLOCKS, SEEN({"checked", .takes = 2.9})), "timed"), 0);
    assert_int_equal(runs_named(TELL(MANY_BLOCKS, SEEN({"checked", .takes = 3.1})), "timed"), 2);
}

TEST(a_check_that_would_take_twice_its_time_is_refused)
{
    struct seen slow = {"checked", .takes = 30};
    ENDS("error/limit by too_long", MANY_BLOCKS, SEEN(slow), .seconds_left = 110);
    ENDS("pass", MANY_BLOCKS, SEEN(slow), .seconds_left = 130);
    ENDS("error/limit by too_long", MANY_BLOCKS, SEEN(slow), .seconds_left = 21, .type = UG_INT32);
    ENDS("pass", MANY_BLOCKS, SEEN(slow), .seconds_left = 24, .type = UG_INT32);
}

#define NEVER_STORES(name, side, ...)                                                              \
    (struct seen)                                                                                  \
    {                                                                                              \
        name, side, -1, .flags = UG_UNWRITTEN, __VA_ARGS__                                         \
    }

TEST(an_element_is_unwritten_if_no_rounding_would_store_it)
{
    ENDS("bug/unwritten by unwritten", SEEN(NEVER_STORES(EVERY, PORT)));
    ENDS("pass", SEEN(NEVER_STORES(EVERY, PORT)), .allowed = UG_CAUSE_UNWRITTEN);
    assert_int_equal(TELL(SEEN(NEVER_STORES(ROUNDING, PORT)))->result.verdict, UG_DRIFT);
}

TEST(what_the_original_never_stores_is_not_compared)
{
    /* Only its checked run can tell that from a zero. */
    struct seen zero = {EVERY, ORIGINAL, -1}, unstored = NEVER_STORES("checked", ORIGINAL);
    assert_true(remarks(TELL(SEEN(zero, unstored, NEVER_STORES(EVERY, PORT))), "not compared"));
    assert_true(remarks(TELL(SEEN(zero, unstored)), "the port writes some"));
    ENDS("bug/logic by logic", SEEN(zero));
    ENDS("error/case by uncompared", SEEN(NEVER_STORES(EVERY, ORIGINAL, .count = 16)));
    ENDS("pass", SEEN(NEVER_STORES(EVERY, ORIGINAL, .count = 15)));
}

TEST(integers_need_no_exact_run)
{
    const struct ending *same = TELL(.type = UG_INT32);
    const struct ending *other = TELL(.type = UG_INT32, SEEN({EVERY, PORT, 1}));
    assert_string_equal(outcome(same), "pass");
    assert_int_equal(runs_named(same, "checked"), 1);
    assert_string_equal(outcome(other), "bug/logic by logic");
    assert_int_equal(runs_named(same, "exact") + runs_named(other, "exact"), 0);
}

TEST(of_a_run_for_its_launches_nothing_else_counts)
{
    ENDS("bug/launch by launch_limits", SEEN({EVERY, .fault = UG_CAUSE_LAUNCH}),
         .options.launches_only = true);
    ENDS("pass", SEEN({EVERY, .fault = UG_CAUSE_HANG}), .options.launches_only = true);
}

int test_faults(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_faithful_port_costs_seven_runs),
        cmocka_unit_test(a_fault_comes_before_logic_unless_it_is_allowed),
        cmocka_unit_test(the_optimised_build_is_heard_only_where_the_source_has_no_fault),
        cmocka_unit_test(a_fault_that_ends_the_run_cannot_be_allowed),
        cmocka_unit_test(a_bug_outlives_a_later_error_and_a_pass_does_not),
        cmocka_unit_test(only_a_checked_run_of_over_three_seconds_is_timed),
        cmocka_unit_test(a_check_that_would_take_twice_its_time_is_refused),
        cmocka_unit_test(an_element_is_unwritten_if_no_rounding_would_store_it),
        cmocka_unit_test(what_the_original_never_stores_is_not_compared),
        cmocka_unit_test(integers_need_no_exact_run),
        cmocka_unit_test(of_a_run_for_its_launches_nothing_else_counts),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
