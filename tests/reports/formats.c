#include <math.h>

#include "harness/measure/measure.h"
#include "harness/suite/quote.h"
#include "reports/escape.h"
#include "reports/formats.h"
#include "reports/json.h"
#include "reports/text.h"
#include "reports/words.h"
#include "tests/folder.h"

#define ARENA (&((struct folder *)*state)->arena)

static char *render(struct ug_arena *arena, enum ug_report_format format, struct ug_result *result)
{
    struct ug_capture capture;
    ug_report_write(ug_capture_begin(&capture), format, &(struct ug_results){result, 1});
    return ug_capture_end(arena, &capture);
}

static bool parse(struct ug_arena *arena, const char *text, struct ug_result *result,
                  struct ug_error *err)
{
    struct ug_results results = {0};
    if (!ug_json_parse(arena, "r.json", text, strlen(text), &results, err))
        return false;
    *result = results.items[0];
    ug_arena_adopt(arena, &result->arena);
    return true;
}

/* Errors of every size, scattered, so that the charts are as large as they get. */
static struct ug_output noisy_output(struct ug_arena *arena, size_t side)
{
    size_t count = side * side;
    float *got = UG_NEW(arena, float, count), *want = UG_NEW(arena, float, count);
    for (size_t i = 0; i < count; i++) {
        want[i] = 1;
        got[i] = i == 1 ? NAN : 1 + ldexpf(1, (int)(i * 2654435761U % 4099 % 24) - 24);
    }
    struct ug_output output = {"u", count, .budget = {4096, NAN, 1e-9, NAN, NAN, NAN}, .spread = 1};
    UG_PUSH(arena, output.shape, side);
    UG_PUSH(arena, output.shape, side);
    struct ug_array wanted = {UG_FLOAT, count, want};
    struct ug_yardstick stick = ug_yardstick(&wanted, NULL, output.budget, UG_FLOAT);
    for (int path = 0; path < UG_PATH_COUNT; path++)
        output.paths[path] =
            ug_measure(arena, &stick, &(struct ug_array){UG_FLOAT, count, got}, &output);
    UG_PUSH(arena, output.ladder, (struct ug_rung){24, 0.5});
    UG_PUSH(arena, output.ladder, (struct ug_rung){127, 0});
    return output;
}

static struct ug_result racy_result(struct ug_arena *arena)
{
    struct ug_result result = {.name = "heat",
                               .verdict = UG_BUG,
                               .device = "emulated",
                               .precision = 127,
                               .seed = UINT64_MAX};
    struct ug_finding *finding = ug_finding_add(arena, &result.findings, UG_CAUSE_RACE,
                                                (struct ug_place){"port.cu", 12}, "u[256] races");
    finding->buffer = "u";
    finding->index = -1;
    finding->kernel = "step";
    finding->thread[2] = 7;
    finding->hint = "use two buffers";
    ug_finding_note(arena, finding, "read", (struct ug_place){"port.cu", 11}, "block 0");
    UG_PUSH(arena, result.source, (struct ug_source_line){{"port.cu", 12}, "u[i] += lap;"});
    UG_PUSH(arena, result.outputs, noisy_output(arena, 64));
    return result;
}

TEST(json_reads_back_whole)
{
    struct ug_result written = racy_result(ARENA), read = written;
    struct ug_error err;
    assert_true(parse(ARENA, render(ARENA, UG_REPORT_JSON, &written), &read, &err));
    for (int format = 0; format < UG_REPORT_COUNT; format++)
        assert_string_equal(render(ARENA, format, &read), render(ARENA, format, &written));
    assert_true(read.seed == UINT64_MAX && read.findings.items[0].index == -1);
    assert_int_equal(read.findings.items[0].thread[2], 7);
    assert_true(isinf(read.outputs.items[0].paths[UG_PATH_CPU].max_ulp));
    assert_true(isnan(read.outputs.items[0].budget.rel));
}

TEST(the_keys_that_the_format_requires_are_enough_for_every_report)
{
    const char *text =
        "\xef\xbb\xbf{\"format\": 1, \"cases\": [{\"name\": \"heat\", \"verdict\": \"drift\","
        "\"later\": 1, \"outputs\": [{\"name\": \"u\", \"count\": 9, \"over_budget\": 4,"
        "\"gpu\": {\"max_ulp\": \"inf\", \"max_rel\": 1, \"max_abs\": 41.2}}]}]}";
    struct ug_result result = racy_result(ARENA);
    struct ug_error err;
    assert_true(parse(ARENA, text, &result, &err));
    assert_int_equal(result.outputs.items[0].paths[UG_PATH_GPU].over_budget, 4);
    for (int format = 0; format < UG_REPORT_COUNT; format++)
        if (format == UG_REPORT_LCOV)
            assert_string_equal(render(ARENA, format, &result), "");
        else
            assert_non_null(strstr(render(ARENA, format, &result), "heat"));
}

TEST(a_damaged_result_is_refused_with_the_key_at_fault)
{
#define CASE(keys) "{\"format\": 1, \"cases\": [{\"name\": \"a\", " keys "}]}"
    const char *const mistakes[][2] = {
        {"{\"format\": 1,", "not JSON"},
        {"[]", "not a result"},
        {"{\"format\": 2, \"cases\": []}", "format 2"},
        {CASE("\"verdict\": \"fine\""), "cases[0].verdict should be a verdict"},
        {CASE("\"seed\": 1"), "cases[0].verdict should be there"},
        {CASE("\"verdict\": \"pass\", \"tags\": [null]"), "tags[0] should be a string"},
        {CASE("\"verdict\": \"pass\", \"outputs\": [{\"name\": \"u\", \"count\": -1}]"),
         "outputs[0].count should be a whole number"},
        {CASE("\"verdict\": \"pass\", \"outputs\": [{\"name\": \"u\", \"count\": 1, \"gpu\": "
              "{\"max_ulp\": 0, \"max_rel\": 0, \"max_abs\": 0, \"map\": {\"rows\": 9, "
              "\"columns\": 9}}}]"),
         "gpu should be a map"},
    };
    for (size_t k = 0; k < UG_COUNT(mistakes); k++) {
        struct ug_result result;
        struct ug_error err;
        assert_false(parse(ARENA, mistakes[k][0], &result, &err));
        assert_says(&err, mistakes[k][1]);
    }
}

TEST(the_terminal_gives_the_verdict_then_the_line_then_the_table)
{
    struct ug_result result = racy_result(ARENA);
    struct ug_capture capture;
    ug_text_case(ug_capture_begin(&capture), &result, (struct ug_text_style){0});
    const char *at = ug_capture_end(ARENA, &capture);
    assert_null(strchr(at, '\033'));
    const char *const parts[] = {"heat: bug (race)\n",     "port.cu:12: bug (race): u[256] races\n",
                                 "   12 | u[i] += lap;\n", "port.cu:11",
                                 "hint: use two buffers",  "64 x 64 float",
                                 "4096 ULP or abs 1e-9",   "port, emulated",
                                 "u[0][1] = nan",          "no GPU ran"};
    for (size_t k = 0; k < UG_COUNT(parts); k++)
        assert_non_null(at = strstr(at, parts[k]));
}

TEST(a_page_stays_under_2_mb_with_many_outputs_and_findings)
{
    struct ug_result result = racy_result(ARENA);
    struct ug_output output = result.outputs.items[0];
    struct ug_finding finding = result.findings.items[0];
    for (int k = 0; k < 2000; k++) {
        UG_PUSH(ARENA, result.outputs, output);
        UG_PUSH(ARENA, result.findings, finding);
    }
    assert_in_range(strlen(render(ARENA, UG_REPORT_HTML, &result)), 1, 2000000);
}

TEST(each_markup_escapes_what_it_must)
{
    assert_string_equal(ug_escape(ARENA, UG_AS_XML, "<é&\"'>\1"),
                        "&lt;é&amp;&quot;&#39;&gt;\uFFFD");
    assert_string_equal(ug_escape(ARENA, UG_AS_MARKDOWN, "a_b _c|[d]\n<"),
                        "a_b \\_c\\|\\[d\\] &lt;");
    assert_string_equal(ug_escape(ARENA, UG_AS_TERMINAL, "\033[2J\xc2\x9b"), "\uFFFD[2J\uFFFD");
    assert_string_equal(ug_escape(ARENA, UG_AS_URI, "a b/é#"), "a%20b/%C3%A9%23");
    assert_string_equal(ug_escape(ARENA, UG_AS_SHELL, "it's $x"), "'it'\\''s $x'");
    assert_string_equal(
        ug_escape(ARENA, UG_AS_UTF8, "\xe9t\xc0\x80\xed\xa0\x80\xf0\x9f\x98\x80\xe2"),
        "\uFFFDt\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\U0001F600\uFFFD");
}

TEST(numbers_have_three_digits)
{
    const double values[] = {0, 0.5, 412.3, 999.7, 65536, 8.1e6, 1e-5, 4.04e-7, INFINITY};
    const char *const texts[] = {"0",     "0.5",  "412",     "1000", "65536",
                                 "8.1e6", "1e-5", "4.04e-7", "inf"};
    for (size_t k = 0; k < UG_COUNT(values); k++)
        assert_string_equal(ug_number_text(ARENA, values[k]), texts[k]);
    assert_string_equal(ug_count_text(ARENA, 34000001), "34,000,001");
}

TEST(source_is_quoted_alike_from_a_windows_file)
{
    put_text(*state, "w.cu",
             "\xef\xbb\xbfone\r\n\r\nthree\r\n4\r\n5\r\n6\r\n7\r\n8\r\n9\r\n10\r\n11\r\n12\r\n");
    struct ug_result result = {.root = ((struct folder *)*state)->path};
    ug_finding_add(ARENA, &result.findings, UG_CAUSE_RACE, (struct ug_place){"w.cu", 3}, "here");
    ug_finding_add(ARENA, &result.findings, UG_CAUSE_RACE, (struct ug_place){"gone.cu", 3},
                   "there");
    ug_quote_source(&result);
    assert_int_equal(result.source.count, 11);
    assert_string_equal(ug_source_at(&result, (struct ug_place){"w.cu", 1}), "one");
    assert_string_equal(ug_source_at(&result, (struct ug_place){"w.cu", 3}), "three");
    ug_arena_free(&result.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_reads_back_whole),
        cmocka_unit_test(the_keys_that_the_format_requires_are_enough_for_every_report),
        cmocka_unit_test(a_damaged_result_is_refused_with_the_key_at_fault),
        cmocka_unit_test(the_terminal_gives_the_verdict_then_the_line_then_the_table),
        cmocka_unit_test(a_page_stays_under_2_mb_with_many_outputs_and_findings),
        cmocka_unit_test(each_markup_escapes_what_it_must),
        cmocka_unit_test(numbers_have_three_digits),
        cmocka_unit_test(source_is_quoted_alike_from_a_windows_file),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
