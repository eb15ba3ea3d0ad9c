#include <math.h>

#include "harness/suite/baseline.h"
#include "harness/suite/propose.h"
#include "tests/test.h"

static struct ug_arena arena;

static struct ug_result judged(enum ug_cause cause, const char *expect)
{
    struct ug_result result = {.name = "a", .verdict = ug_cause_verdict(cause), .expect = expect};
    if (cause)
        ug_finding_add(&arena, &result.findings, cause, (struct ug_place){0}, "why");
    return result;
}

static int status_of(enum ug_cause cause, const char *expect)
{
    struct ug_result result = judged(cause, expect);
    return ug_result_status(&result);
}

static struct ug_result measured(double max_ulp, double mean_ulp)
{
    struct ug_result result = {.name = "a"};
    struct ug_output output = {"u", 10, .spread = 1};
    output.paths[UG_PATH_GPU] = (struct ug_errors){
        true, UG_FLOAT, max_ulp, mean_ulp, .max_norm = max_ulp * 0x1p-24, .compared = 10};
    UG_PUSH(&arena, result.outputs, output);
    return result;
}

static struct ug_result held(struct ug_result now, struct ug_result before, double factor)
{
    ug_hold_to_baseline(&now, &(struct ug_results){&before, 1}, factor);
    ug_arena_adopt(&arena, &now.arena);
    return now;
}

static int held_status(struct ug_result now, struct ug_result before, double factor)
{
    now = held(now, before, factor);
    return ug_result_status(&now);
}

TEST(only_the_expected_verdict_is_success)
{
    assert_int_equal(status_of(UG_CAUSE_RACE, "bug"), 0);
    assert_int_equal(status_of(UG_CAUSE_RACE, "bug/race"), 0);
    assert_int_equal(status_of(UG_CAUSE_RACE, "bug/logic"), UG_BUG);
    assert_int_equal(status_of(UG_CAUSE_RACE, "drift"), UG_BUG);
    assert_int_equal(status_of(UG_CAUSE_NONE, "bug"), 1);
    assert_int_equal(status_of(UG_CAUSE_NONE, "pass"), 0);
}

TEST(a_fault_of_the_machine_is_not_the_expected_error)
{
    assert_int_equal(status_of(UG_CAUSE_COMPILE, "error"), 0);
    const enum ug_cause mishaps[] = {UG_CAUSE_INTERNAL, UG_CAUSE_NO_GPU, UG_CAUSE_LIMIT,
                                     UG_CAUSE_MACHINE};
    for (size_t k = 0; k < UG_COUNT(mishaps); k++) {
        assert_int_equal(status_of(mishaps[k], "error"), UG_ERROR);
        assert_int_equal(
            status_of(mishaps[k], ug_format(&arena, "error/%s", ug_cause_name(mishaps[k]))),
            UG_ERROR);
    }
}

TEST(a_suites_status_is_the_first_of_2_3_4_5_1)
{
    const enum ug_cause causes[] = {UG_CAUSE_NONE,      UG_CAUSE_ROUNDING, UG_CAUSE_BITS,
                                    UG_CAUSE_TRANSIENT, UG_CAUSE_RACE,     UG_CAUSE_CASE};
    const int statuses[] = {0, 1, 5, 4, 3, 2};
    struct ug_results results = {0};
    for (size_t k = 0; k < UG_COUNT(causes); k++) {
        UG_PUSH(&arena, results, judged(causes[k], NULL));
        assert_int_equal(ug_results_status(&results), statuses[k]);
    }
}

TEST(growth_past_the_factor_fails_inside_the_budget)
{
    assert_int_equal(held_status(measured(8, 2), measured(4, 1), 2), 0);
    assert_int_equal(held_status(measured(8.1, 1), measured(4, 1), 2), 1);
    assert_int_equal(held_status(measured(4, 2.1), measured(4, 1), 2), 1);
    assert_int_equal(held_status(measured(11, 1), measured(4, 1), 3), 0);
    assert_int_equal(held_status(measured(0.5, 0.1), measured(0, 0), 2), 1);
    assert_int_equal(held_status(measured(INFINITY, INFINITY), measured(4, 1), 2), 1);
}

TEST(the_spread_of_repeats_widens_the_factor)
{
    struct ug_result before = measured(4, 1);
    before.outputs.items[0].spread = 3;
    assert_int_equal(held_status(measured(24, 1), before, 2), 0);
    assert_int_equal(held_status(measured(25, 1), before, 2), 1);
}

TEST(a_narrower_type_is_growth_even_at_equal_ulps)
{
    struct ug_result now = measured(1, 0.3);
    now.outputs.items[0].paths[UG_PATH_GPU].type = UG_HALF;
    assert_int_equal(held_status(now, measured(1, 0.3), 2), 1);
}

TEST(a_case_that_the_baseline_lacks_gets_a_warning)
{
    struct ug_result now = measured(100, 100);
    now.variant = "n=2";
    now = held(now, measured(1, 1), 2);
    assert_int_equal(now.warnings.count, 1);
    assert_int_equal(ug_result_status(&now), 0);
}

TEST(an_output_that_has_left_the_case_gets_a_warning)
{
    struct ug_result now = held(judged(UG_CAUSE_NONE, NULL), measured(1, 1), 2);
    assert_int_equal(now.warnings.count, 1);
    assert_non_null(strstr(now.warnings.items->message, "errors for u"));
}

TEST(namesakes_are_matched_by_their_paths)
{
    struct ug_result both[] = {{.name = "add", .path = "/old/int/add"},
                               {.name = "add", .path = "/old/float/add"}};
    struct ug_result now = {.name = "add", .path = "new/float/add"};
    assert_ptr_equal(ug_results_match(&(struct ug_results){both, 2}, &now), &both[1]);
}

TEST(a_proposal_covers_the_worst_envelope_with_its_margin)
{
    struct ug_result seeds[] = {measured(3, 1), measured(2, 1)};
    for (size_t k = 0; k < 2; k++) {
        seeds[k].outputs.items[0].envelope = measured(5 + 4 * k, 1).outputs.items[0].paths[0];
    }
    struct ug_proposal proposal = ug_propose(&(struct ug_results){seeds, 2}, "u", 2);
    assert_string_equal(proposal.key, "ulp");
    assert_true(proposal.limit == 32 && proposal.worst == 9 && proposal.from_envelope);
}

TEST(cancellation_gets_a_norm_and_chaos_no_budget)
{
    struct ug_result result = measured(1e6, 10);
    result.outputs.items[0].paths[UG_PATH_GPU].max_norm = 2e-7;
    struct ug_proposal proposal = ug_propose(&(struct ug_results){&result, 1}, "u", 2);
    assert_string_equal(proposal.key, "norm");
    assert_true(fabs(proposal.limit - 5e-7) < 1e-20 && !proposal.hopeless);
    result = measured(1e7, 1e6);
    assert_true(ug_propose(&(struct ug_results){&result, 1}, "u", 2).hopeless);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_expected_verdict_is_success),
        cmocka_unit_test(a_fault_of_the_machine_is_not_the_expected_error),
        cmocka_unit_test(a_suites_status_is_the_first_of_2_3_4_5_1),
        cmocka_unit_test(growth_past_the_factor_fails_inside_the_budget),
        cmocka_unit_test(the_spread_of_repeats_widens_the_factor),
        cmocka_unit_test(a_narrower_type_is_growth_even_at_equal_ulps),
        cmocka_unit_test(a_case_that_the_baseline_lacks_gets_a_warning),
        cmocka_unit_test(an_output_that_has_left_the_case_gets_a_warning),
        cmocka_unit_test(namesakes_are_matched_by_their_paths),
        cmocka_unit_test(a_proposal_covers_the_worst_envelope_with_its_margin),
        cmocka_unit_test(cancellation_gets_a_norm_and_chaos_no_budget),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    ug_arena_free(&arena);
    return failed;
}
