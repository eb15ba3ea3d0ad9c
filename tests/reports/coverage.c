#include "harness/suite/baseline.h"
#include "harness/suite/floor.h"
#include "reports/escape.h"
#include "reports/formats.h"
#include "reports/json.h"
#include "reports/omissions.h"
#include "reports/text.h"
#include "tests/test.h"

static struct ug_arena arena;

static void add(struct ug_coverage *coverage, int line, int branch, const char *outcome,
                bool is_visited)
{
    ug_coverage_add(&arena, coverage, "port.cu",
                    (struct ug_waypoint){line, branch, outcome, is_visited});
}

/* 3 of 5 lines, and 4 of 8 directions. */
static struct ug_result passing(void)
{
    struct ug_result result = {.name = "a", .root = "/cases/a", .reason = "the port is right"};
    struct ug_coverage *port = &result.coverage[UG_PORT];
    const int lines[] = {9, 2, 3, 5, 4};
    for (size_t k = 0; k < UG_COUNT(lines); k++)
        add(port, lines[k], 0, NULL, lines[k] != 4 && lines[k] != 5);
    for (int truth = 0; truth < 2; truth++) {
        const char *outcome = truth ? "true" : "false";
        add(port, 3, 2, outcome, !truth);
        add(port, 3, 1, outcome, true);
        add(port, 4, 1, outcome, false);
    }
    add(port, 9, 1, "case 10", false);
    add(port, 9, 1, "case 2", true);
    UG_PUSH(&arena, result.unvisited_source,
            (struct ug_source_line){{"port.cu", 3}, "  if (a<b && c|d)"});
    return result;
}

static const char *render(enum ug_report_format format, struct ug_result *results, size_t count)
{
    struct ug_capture capture;
    ug_report_write(ug_capture_begin(&capture), format, &(struct ug_results){results, count});
    return ug_capture_end(&arena, &capture);
}

static const char *terminal(struct ug_result result)
{
    struct ug_capture capture;
    ug_text_case(ug_capture_begin(&capture), &result, (struct ug_text_style){0});
    return ug_capture_end(&arena, &capture);
}

static struct ug_result held(struct ug_result result, double percent)
{
    ug_hold_to_coverage(&result, percent);
    ug_arena_adopt(&arena, &result.arena);
    return result;
}

static int status_at(struct ug_result result, double percent)
{
    result = held(result, percent);
    return ug_result_status(&result);
}

TEST(a_merge_has_what_either_visited_and_either_doubt)
{
    struct ug_coverage all = passing().coverage[UG_PORT], other = {.partial = "a sample"};
    add(&other, 4, 0, NULL, true);
    add(&other, 2, 0, NULL, false);
    add(&other, 7, 0, NULL, false);
    add(&other, 3, 2, "true", true);
    ug_coverage_add(&arena, &other, "a.h", (struct ug_waypoint){1});
    ug_coverage_merge(&arena, &all, &other);
    struct ug_coverage_totals totals = ug_coverage_totals(&all);
    assert_true(totals.lines.count == 4 && totals.lines.total == 7);
    assert_true(totals.directions.count == 5 && totals.directions.total == 8);
    assert_string_equal(all.files.items[0].path, "a.h");
    assert_string_equal(all.partial, "a sample");
}

TEST(a_pass_says_what_it_left_out)
{
    assert_string_equal(terminal(passing()),
                        "a: pass\n"
                        "The port is right. That leaves out 2 lines and 4 branch directions that "
                        "no run visited.\n\n"
                        "coverage of the port: 3 of 5 lines, 4 of 8 branch directions\n"
                        "  port.cu:3    condition 2 never true | if (a<b && c|d)\n"
                        "  port.cu:4-5  never run\n"
                        "  port.cu:9    never case 10\n");
}

TEST(a_partial_run_never_says_never)
{
    struct ug_result result = passing();
    result.coverage[UG_PORT].partial = "a sample";
    assert_non_null(strstr(terminal(result), "at least 3 of 5 lines"));
    assert_null(strstr(terminal(result), "never"));
    assert_null(strstr(render(UG_REPORT_MARKDOWN, &result, 1), "never"));
    assert_null(strstr(render(UG_REPORT_HTML, &result, 1), "never run"));
}

TEST(source_stays_text)
{
    struct ug_result result = passing();
    assert_non_null(strstr(render(UG_REPORT_HTML, &result, 1),
                           "if (a&lt;b &amp;&amp; c|d)</td><td class=\"mark\">condition 2 never"));
    assert_non_null(strstr(render(UG_REPORT_MARKDOWN, &result, 1), "c\\|d"));
}

TEST(lcov_merges_the_cases_that_share_a_file)
{
    struct ug_result results[] = {passing(), {.name = "b", .root = "/cases/b"}};
    ug_coverage_add(&arena, &results[1].coverage[UG_ORIGINAL], "../a/port.cu",
                    (struct ug_waypoint){5, .is_visited = true});
    assert_string_equal(render(UG_REPORT_LCOV, results, 2),
                        "TN:ulpgate\nSF:/cases/a/port.cu\n"
                        "BRDA:3,0,0,1\nBRDA:3,0,1,1\nBRDA:3,1,0,1\nBRDA:3,1,1,0\n"
                        "BRDA:4,0,0,-\nBRDA:4,0,1,-\nBRDA:9,0,0,1\nBRDA:9,0,1,0\nBRF:8\nBRH:4\n"
                        "DA:2,1\nDA:3,1\nDA:4,0\nDA:5,1\nDA:9,1\nLF:5\nLH:4\nend_of_record\n");
}

TEST(stored_coverage_gives_the_same_reports)
{
    struct ug_result written = passing();
    struct ug_results read = {0};
    struct ug_error err;
    written.coverage[UG_PORT].partial = "a sample";
    const char *text = render(UG_REPORT_JSON, &written, 1);
    assert_true(ug_json_parse(&arena, "r.json", text, strlen(text), &read, &err));
    for (int format = 0; format < UG_REPORT_COUNT; format++)
        assert_string_equal(render(format, read.items, 1), render(format, &written, 1));
    ug_results_free(&read);
    strstr(text, "\"branch\": 1")[strlen("\"branch\": ")] = '0';
    assert_false(ug_json_parse(&arena, "r.json", text, strlen(text), &read, &err));
    assert_non_null(strstr(err.message, "cases[0].coverage.port should be"));
}

TEST(lines_and_directions_of_either_side_each_gate)
{
    assert_int_equal(status_at(passing(), 50), 0);
    struct ug_result result = held(passing(), 60);
    assert_int_equal(ug_result_status(&result), 1);
    assert_string_equal(result.regressions.items[0].message,
                        "the port visited 50% of its branch directions, and --min-coverage asks "
                        "for 60%");
    assert_non_null(strstr(render(UG_REPORT_JUNIT, &result, 1), "with too little coverage: the"));
    assert_non_null(strstr(render(UG_REPORT_SARIF, &result, 1), "\"ruleId\": \"min-coverage\""));
    assert_int_equal(status_at(result, 50), 0);
    result = passing();
    add(&result.coverage[UG_ORIGINAL], 1, 0, NULL, false);
    assert_int_equal(status_at(result, 1), 1);
}

TEST(no_coverage_is_too_little_but_for_a_bug_that_is_expected)
{
    assert_int_equal(status_at((struct ug_result){.name = "a"}, 1), 1);
    assert_int_equal(status_at((struct ug_result){.name = "a"}, 0), 0);
    assert_int_equal(status_at((struct ug_result){.verdict = UG_BUG, .expect = "bug"}, 1), 0);
}

TEST(a_baseline_does_not_lift_the_other_gate)
{
    struct ug_result result = held(passing(), 100), before = passing();
    ug_hold_to_baseline(&result, &(struct ug_results){&before, 1}, 2);
    assert_int_equal(ug_result_status(&result), 1);
    ug_arena_free(&result.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_merge_has_what_either_visited_and_either_doubt),
        cmocka_unit_test(a_pass_says_what_it_left_out),
        cmocka_unit_test(a_partial_run_never_says_never),
        cmocka_unit_test(source_stays_text),
        cmocka_unit_test(lcov_merges_the_cases_that_share_a_file),
        cmocka_unit_test(stored_coverage_gives_the_same_reports),
        cmocka_unit_test(lines_and_directions_of_either_side_each_gate),
        cmocka_unit_test(no_coverage_is_too_little_but_for_a_bug_that_is_expected),
        cmocka_unit_test(a_baseline_does_not_lift_the_other_gate),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    ug_arena_free(&arena);
    return failed;
}
