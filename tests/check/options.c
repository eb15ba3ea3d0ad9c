/* tests/check/options.c: what a case file and the options of a check can ask for. */
#include <math.h>
#include <unistd.h>

#include "harness/case/npy.h"
#include "tests/check/scenario.h"

TEST(an_element_that_neither_side_writes_is_not_compared)
{
    const struct ug_result *result = CHECK(INTERIOR);
    assert_verdict(result, "pass");
    assert_int_equal(result->outputs.items[0].paths[UG_PATH_GPU].compared, 30);
    assert_true(has_remark(result, "2 elements of y were not compared"));
    assert_verdict(CHECK(INTERIOR, 2), "pass");
}

TEST(an_element_that_only_the_original_writes_is_unwritten)
{
    const struct ug_result *result = CHECK(INTERIOR, 1);
    assert_verdict(result, "bug/unwritten");
    assert_int_equal(result->findings.items[0].index, 30);
    assert_verdict(CHECK(INTERIOR, 1, .check = "y: {ulp: 1, where: i < 30}"), "pass");
    assert_verdict(CHECK(INTERIOR, 1, .extra = "allow: [{cause: unwritten, why: a halo}]"), "pass");
}

TEST(an_output_that_the_original_never_writes_is_an_error)
{
    assert_verdict(CHECK(TENTH, .check = "k: {}"), "error/case");
}

TEST(a_compaction_is_compared_as_a_set)
{
    assert_verdict(CHECK(COMPACTION, .n = 200, .check = "y: {ulp: 0, unordered: true}"), "pass");
    assert_verdict(CHECK(COMPACTION, 1, .n = 200, .check = "y: {ulp: 0, unordered: true}"),
                   "bug/logic");
}

TEST(what_depends_on_the_order_of_atomics_is_never_logic)
{
    const struct ug_result *result = CHECK(COMPACTION, .n = 200);
    assert_verdict(result, "drift/order");
    assert_non_null(strstr(result->findings.items[0].hint, "unordered"));
    assert_verdict(CHECK(ATOMIC_SUM, 1), "undecided/unsettled");
}

TEST(outliers_may_be_over_budget)
{
    struct trial trial = {QUADRATIC, .n = 100, .fill = "i < 2 ? 301.7 + i : 2.5",
                          .check = "y: {ulp: 16, outliers: 0.02}"};
    assert_verdict(check_trial(*state, trial), "pass");
    trial.check = "y: {ulp: 16, outliers: 0.01}";
    assert_verdict(check_trial(*state, trial), "drift");
}

TEST(an_allowed_finding_is_listed_and_decides_nothing)
{
    const struct ug_result *result = CHECK(RACY_MAXIMUM, .n = 128);
    assert_verdict(result, "bug/race");
    assert_true(result->outputs.items[0].paths[UG_PATH_GPU].present);
    assert_false(result->logic_compared);
    result = CHECK(RACY_MAXIMUM, .n = 128,
                   .extra = "allow: [{cause: race, at: port.cu, why: all store 1}]");
    assert_verdict(result, "pass");
    assert_string_equal(result->findings.items[0].allowed, "all store 1");
    assert_verdict(
        CHECK(RACY_MAXIMUM, .n = 128, .extra = "allow: [{cause: race, at: 'port.cu:1', why: no}]"),
        "bug/race");
}

TEST(an_allowed_logic_gap_is_not_counted_as_drift)
{
    assert_verdict(CHECK(POLYNOMIAL, 1, .extra = "allow: [{cause: logic, why: meant}]"), "pass");
}

TEST(with_no_original_the_port_is_its_own_reference)
{
    const struct ug_result *result = CHECK(POLYNOMIAL, 1, .no_original = true);
    assert_verdict(result, "pass");
    assert_false(result->logic_compared);
    assert_true(has_remark(result, "logic was not compared"));
    assert_verdict(CHECK(QUADRATIC, .fill = "uniform(100, 200)", .no_original = true), "drift");
}

static const char *golden_check(struct folder *folder, enum ug_type type, double error)
{
    double wide[32];
    float narrow[32];
    for (int i = 0; i < 32; i++) {
        double x = 1 + i / 32.0;
        narrow[i] = (float)(wide[i] = x * exp((0.75 * x * x + 1.25 * x - 2.5) / 8) * (1 + error));
    }
    struct ug_array array = {type, 32, type == UG_FLOAT ? (void *)narrow : wide};
    struct ug_error err;
    assert_true(ug_npy_write(path_in(folder, "golden.npy"), &array, NULL, 0, &err));
    return ug_format(&folder->arena, "y: {ulp: 8, golden: '%s'}", path_in(folder, "golden.npy"));
}

TEST(a_golden_array_is_allowed_its_own_rounding_and_no_more)
{
    static const struct {
        enum ug_type type;
        double error;
        const char *verdict;
    } rows[] = {
        {UG_DOUBLE, 0, "pass"},
        {UG_DOUBLE, 3e-8, "pass"}, /* as from a cast to float */
        {UG_DOUBLE, 1e-6, "bug/logic"},
        {UG_FLOAT, 0, "pass"},
        {UG_FLOAT, 1.5e-5, "undecided/reference"},
        {UG_FLOAT, 1e-3, "bug/logic"},
    };
    for (size_t i = 0; i < UG_COUNT(rows); i++)
        assert_verdict(CHECK(POLYNOMIAL, .fill = "1 + i / 32.0", .no_original = true,
                             .check = golden_check(*state, rows[i].type, rows[i].error)),
                       rows[i].verdict);
}

TEST(a_budget_that_zeros_would_pass_gets_a_warning)
{
    assert_true(has_warning(CHECK(TENTH, .check = "y: {abs: 1}"), UG_CAUSE_LOOSE_BUDGET));
    assert_false(has_warning(CHECK(TENTH, .check = "y: {abs: 0.01}"), UG_CAUSE_LOOSE_BUDGET));
}

TEST(dump_writes_every_path)
{
    const char *folder = path_in(*state, "dump");
    assert_verdict(CHECK(TENTH, .options.dump_folder = folder), "pass");
    static const char *const names[] = {"dump/y.gpu.npy", "dump/y.cpu.npy", "dump/y.double.npy",
                                        "dump/y.reference.npy"};
    for (size_t i = 0; i < UG_COUNT(names); i++)
        assert_int_equal(access(path_in(*state, names[i]), R_OK), 0);
}

TEST(drift_vanishes_up_the_ladder_and_a_bug_stays)
{
    const struct ug_output *drift = CHECK(POLYNOMIAL)->outputs.items,
                           *bug = CHECK(POLYNOMIAL, 1)->outputs.items;
    assert_int_equal(drift->ladder.count, 3);
    assert_true(drift->ladder.items[0].error > 1e-9 && drift->ladder.items[1].error < 1e-14 &&
                drift->ladder.items[2].error < 1e-30);
    assert_true(bug->ladder.items[bug->ladder.count - 1].error > 0.1);
}

TEST(the_result_is_the_same_for_any_number_of_jobs)
{
    struct trial trial = {ATOMIC_SUM, .n = 999, .fill = "uniform(-1e3, 1e3)",
                          .check = "y: {ulp: 0}", .options = {.jobs = 1, .full_envelope = true}};
    const struct ug_result *alone = check_trial(*state, trial);
    trial.options.jobs = 7;
    const struct ug_result *together = check_trial(*state, trial);
    assert_string_equal(alone->reason, together->reason);
    assert_true(alone->outputs.items[0].envelope.max_ulp ==
                together->outputs.items[0].envelope.max_ulp);
}

TEST(a_sample_of_blocks_finds_what_only_the_full_size_shows)
{
    const struct ug_result *result = CHECK(SQUARE_INDEX, .n = 40000, .extra = "small: {n: 100}");
    assert_verdict(result, "pass");
    assert_true(has_remark(result, "of 625 blocks"));
    assert_true(has_warning(result, UG_CAUSE_COVERAGE));
    result = CHECK(SQUARE_INDEX, .n = 70000, .extra = "small: {n: 100}");
    assert_verdict(result, "bug/logic");
    assert_string_equal(result->findings.items[0].size, "full");
}

TEST(the_full_size_is_held_to_the_launch_limits)
{
    const struct ug_result *result =
        CHECK(TENTH, .n = 6401, .extra = "small: {n: 64}\nlimits: {grid: [100, 1, 1]}");
    assert_verdict(result, "bug/launch");
    assert_string_equal(result->findings.items[0].size, "full");
}

TEST(a_case_that_would_take_hours_is_refused_with_the_way_out)
{
    const struct ug_result *result =
        CHECK(LONG_LOOP, .steps = 2000, .check = "k: {}", .extra = "timeout: 100");
    assert_verdict(result, "error/limit");
    assert_non_null(strstr(result->reason, "small"));
}

TEST(a_cancelled_check_is_an_error)
{
    atomic_bool cancel = true;
    assert_verdict(CHECK(TENTH), "pass"); /* so that there is no compiler to interrupt */
    assert_verdict(CHECK(TENTH, .options.cancel = &cancel), "error");
    assert_verdict(CHECK(SUM_OF_TENTHS, .steps = 1000000, .options.cancel = &cancel), "error");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_element_that_neither_side_writes_is_not_compared),
        cmocka_unit_test(an_element_that_only_the_original_writes_is_unwritten),
        cmocka_unit_test(an_output_that_the_original_never_writes_is_an_error),
        cmocka_unit_test(a_compaction_is_compared_as_a_set),
        cmocka_unit_test(what_depends_on_the_order_of_atomics_is_never_logic),
        cmocka_unit_test(outliers_may_be_over_budget),
        cmocka_unit_test(an_allowed_finding_is_listed_and_decides_nothing),
        cmocka_unit_test(an_allowed_logic_gap_is_not_counted_as_drift),
        cmocka_unit_test(with_no_original_the_port_is_its_own_reference),
        cmocka_unit_test(a_golden_array_is_allowed_its_own_rounding_and_no_more),
        cmocka_unit_test(a_budget_that_zeros_would_pass_gets_a_warning),
        cmocka_unit_test(dump_writes_every_path),
        cmocka_unit_test(drift_vanishes_up_the_ladder_and_a_bug_stays),
        cmocka_unit_test(the_result_is_the_same_for_any_number_of_jobs),
        cmocka_unit_test(a_sample_of_blocks_finds_what_only_the_full_size_shows),
        cmocka_unit_test(the_full_size_is_held_to_the_launch_limits),
        cmocka_unit_test(a_case_that_would_take_hours_is_refused_with_the_way_out),
        cmocka_unit_test(a_cancelled_check_is_an_error),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
