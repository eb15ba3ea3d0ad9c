/* Uses only the installed headers, and links the shared library. */
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/test.h"

#include "ulpgate_cmocka.h"

static const float ones[] = {1, 1, 1}, near_ones[] = {1, 1 + 3 * FLT_EPSILON, 1};

static const struct ulpgate_result *compare(struct ulpgate_budget budget)
{
    return ulpgate_compare(near_ones, ULPGATE_FLOAT, ones, ULPGATE_FLOAT, 3, budget);
}

static int status_of(const struct ulpgate_result *result)
{
    int status = result->status;
    ulpgate_free(result);
    return status;
}

static void *check_with(void *setting)
{
    const char *set[] = {setting, NULL};
    return (void *)ulpgate_check("scale", &(struct ulpgate_options){ULPGATE_EMULATED, .set = set});
}

TEST(arrays_are_compared_in_ulps)
{
    const struct ulpgate_result *result = compare((struct ulpgate_budget){2});
    struct ulpgate_errors errors = result->cases[0].outputs[0].gpu;
    assert_true(errors.max_ulp == 3 && errors.worst_index == 1 && errors.over_budget == 1);
    assert_non_null(strstr(result->text, "got[1] = 1.00000036, reference 1 (3 ULP)"));
    assert_int_equal(status_of(result), ULPGATE_DRIFT);
    assert_int_equal(status_of(compare((struct ulpgate_budget){0})), ULPGATE_DRIFT);
    assert_ulpgate_ok(compare((struct ulpgate_budget){.rel = 1e-6}));
    assert_floats_within_ulp(near_ones, ones, 3, 3);
}

TEST(coverage_can_be_read)
{
    const struct ulpgate_result *whole = check_with("n=96"), *ragged = check_with("n=100");
    struct ulpgate_coverage port = ulpgate_coverage_of(whole, 0, ULPGATE_PORT);
    assert_true(port.directions == 2 && port.directions_visited == 1 && !port.partial);
    assert_true(port.lines == 4 && port.lines_visited == 4);
    assert_int_equal(ulpgate_coverage_of(ragged, 0, ULPGATE_PORT).directions_visited, 2);
    assert_int_equal(ulpgate_coverage_of(ragged, 0, ULPGATE_ORIGINAL).lines_visited, 3);
    assert_int_equal(ulpgate_coverage_of(ragged, 1, ULPGATE_PORT).lines, 0);
    ulpgate_free(whole);
    ulpgate_free(ragged);
}

TEST(bad_arguments_are_errors)
{
    assert_int_equal(status_of(compare((struct ulpgate_budget){NAN})), ULPGATE_ERROR);
    assert_int_equal(status_of(ulpgate_compare(ones, 99, ones, 0, 1, (struct ulpgate_budget){0})),
                     ULPGATE_ERROR);
    assert_int_equal(status_of(ulpgate_check(NULL, NULL)), ULPGATE_ERROR);
    assert_int_equal(status_of(ulpgate_check("absent", NULL)), ULPGATE_ERROR);
    assert_int_equal(status_of(ulpgate_read("scale/port.cu")), ULPGATE_ERROR);
}

TEST(the_callers_rounding_mode_is_neither_used_nor_changed)
{
    const double got = 4, want = 3;
    fesetround(FE_UPWARD);
    const struct ulpgate_result *result =
        ulpgate_compare(&got, ULPGATE_DOUBLE, &want, ULPGATE_DOUBLE, 1, (struct ulpgate_budget){0});
    assert_int_equal(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
    assert_true(result->cases[0].outputs[0].gpu.max_rel == 0x1.5555555555555p-2);
    ulpgate_free(result);
}

TEST(two_threads_check_at_once)
{
    pthread_t thread;
    void *other;
    assert_int_equal(pthread_create(&thread, NULL, check_with, "n=64"), 0);
    const struct ulpgate_result *faulty = check_with("shift=1");
    assert_int_equal(pthread_join(thread, &other), 0);
    assert_ulpgate_ok(other);
    assert_string_equal(faulty->cases[0].cause, "logic");
    assert_string_equal(faulty->cases[0].findings[0].file, "port.cu");
    assert_int_equal(faulty->cases[0].findings[0].line, 5);
    assert_int_equal(status_of(faulty), ULPGATE_BUG);
}

TEST(a_written_result_reads_back)
{
    char path[] = "/tmp/ulpgate-test-XXXXXX", why[200];
    close(mkstemp(path));
    const struct ulpgate_result *written = ulpgate_read("stored.json");
    assert_true(ulpgate_write(written, ULPGATE_JSON, path, NULL, 0));
    const struct ulpgate_result *again = ulpgate_read(path);
    assert_false(ulpgate_write(again, ULPGATE_HTML, path, why, sizeof why));
    assert_non_null(strstr(why, "would overwrite the result"));
    unlink(path);
    assert_int_equal(again->case_count, 4);
    assert_string_equal(again->text, written->text);
    assert_false(ulpgate_write(written, ULPGATE_HTML, "/dev/full", why, sizeof why));
    assert_non_null(strstr(why, "No space"));
    ulpgate_free(written);
    ulpgate_free(again);
}

/* Fails on purpose: test_reports.py reads what it prints. */
TEST(an_assertion_fails_over_budget)
{
    assert_floats_within_ulp(near_ones, ones, 3, 2);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest failing[] = {cmocka_unit_test(an_assertion_fails_over_budget)};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_are_compared_in_ulps),
        cmocka_unit_test(coverage_can_be_read),
        cmocka_unit_test(bad_arguments_are_errors),
        cmocka_unit_test(the_callers_rounding_mode_is_neither_used_nor_changed),
        cmocka_unit_test(two_threads_check_at_once),
        cmocka_unit_test(a_written_result_reads_back),
    };
    if (argc > 1 && !strcmp(argv[1], "--fail"))
        return cmocka_run_group_tests(failing, NULL, NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
