#include "tests/case/loading.h"

struct mistake {
    const char *text;
    int line;
    const char *words;
};

static void assert_refused(struct folder *folder, const struct mistake *rows, size_t count)
{
    for (const struct mistake *row = rows; row < rows + count; row++) {
        struct ug_error err = {0};
        if (try_load(folder, row->text, (struct ug_case_choice){0}, &err))
            fail_msg("this was accepted:\n%s", row->text);
        assert_says(&err, row->words);
        assert_string_equal(err.file, path_in(folder, "case.yaml"));
        if (err.line != row->line)
            fail_msg("\"%s\" is on line %d, not %d", err.message, err.line, row->line);
    }
}

#define WITH_BUFFER(keys) PORT CHECK "buffers:\n  u: {" keys "}\n"
#define WITH_CHECK(entry) BUFFER PORT "check:\n  " entry "\n"
#define WITH(line) BUFFER PORT CHECK line "\n"

TEST(a_misspelt_word_gets_a_suggestion)
{
    static const struct mistake rows[] = {
        {WITH("parms: {n: 1}"), 4, "unknown key 'parms'; did you mean 'params'?"},
        {WITH("Seed: 1"), 4, "did you mean 'seed'?"},
        {WITH("expect: drfit"), 4, "did you mean 'drift'?"},
        {WITH("expect: bug/rase"), 4, "did you mean 'race'?"},
        {WITH("params: {size: 1}\nsmall: {sise: 1}"), 5, "did you mean 'size'?"},
        {WITH_BUFFER("type: flaot, count: 1"), 4, "buffers.u.type: unknown type 'flaot'; did you"},
        {WITH_BUFFER("type: float64, count: 1"), 4, "did you mean 'double'?"},
        {WITH_BUFFER("type: float, cuont: 1"), 4, "did you mean 'count'?"},
        {WITH_CHECK("u: {ulps: 1}"), 4, "check.u: unknown key 'ulps'; did you mean 'ulp'?"},
        {WITH_CHECK("U: {}"), 4, "did you mean 'u'?"},
    };
    assert_refused(*state, rows, UG_COUNT(rows));
}

TEST(a_trap_of_yaml_is_named)
{
    static const struct mistake rows[] = {
        {"", 1, "the file is empty"},
        {"- a\n- b\n", 1, "expected keys and values"},
        {"buffers:\n\tu: 1\n", 2, "indent with spaces"},
        {WITH(CHECK), 4, "duplicate key 'check'; it is first given on line 3"},
        {WITH("---\nseed: 1"), 4, "a second YAML document"},
        {WITH("params: {n:4}"), 4, "put a space after the colon"},
        {WITH("seed: *none"), 4, "no complete anchor"},
        {WITH("description: caf\xe9 noir"), 4, "save the file as UTF-8"},
        {WITH_BUFFER("type: float, count: 1, fill: uniform(0, 1)"), 4, "needs quotes"},
    };
    assert_refused(*state, rows, UG_COUNT(rows));
}

TEST(a_case_that_makes_no_sense_is_refused)
{
    static const struct mistake rows[] = {
        {BUFFER CHECK, 1, "the key 'port' is missing"},
        {BUFFER PORT, 1, "the key 'check' is missing"},
        {BUFFER CHECK "port: {source: lost.cu, run: a}", 3, "lost.cu: No such file"},
        {BUFFER CHECK "port: {source: port.cu}", 3, "the key 'run' is missing"},
        {WITH("flags: -DN=${m}"), 4, "${m} is not a param"},
        {WITH("flags: -D\"A"), 4, "quote is not closed"},
        {WITH("arch: hopper"), 4, "a target such as sm_80"},
        {WITH("params: {new: 1}"), 4, "keyword of C or C++"},
        {WITH("params: {u: 1}"), 1, "a param has this name too"},
        {WITH("params: {n: 1.0 / 0}"), 4, "this is inf"},
        {WITH("expect: drift/race"), 4, "'race' is not a cause of drift"},
        {WITH("allow: [{cause: compile}]"), 4, "cannot be allowed"},
        {WITH("lift: false"), 3, "needs an original or a 'golden' array"},
        {WITH("timeout: 0"), 4, "more than 0 seconds"},
        {WITH_BUFFER("type: float"), 4, "the key 'count' is missing"},
        {WITH_BUFFER("type: float, count: -1"), 4, "whole number of at least 0, not -1"},
        {WITH_BUFFER("type: float, count: 2.5"), 4, "not 2.5"},
        {WITH_BUFFER("type: float, count: 5, shape: [2, 3]"), 4, "make 6 elements"},
        {WITH_BUFFER("type: float, count: 1, fill: 0, file: a"), 4, "not both"},
        {WITH_CHECK("u: {ulp: -1}"), 4, "not negative"},
        {WITH_CHECK("u: {outliers: 5}"), 4, "a share below 1"},
    };
    assert_refused(*state, rows, UG_COUNT(rows));
}

TEST(a_check_that_cannot_fail_is_refused)
{
    static const struct mistake rows[] = {
        {BUFFER PORT "check: {}", 3, "could not fail"},
        {WITH_CHECK("u: {where: i > 9}"), 3, "could not fail"},
        {WITH_BUFFER("type: float, count: 0"), 2, "could not fail"},
    };
    assert_refused(*state, rows, UG_COUNT(rows));
}

TEST(a_data_file_that_does_not_fit_is_named_with_its_line)
{
    put_text(*state, "two.csv", "x,y\n1,2\n3,4.5\n");
    static const struct mistake rows[] = {
        {WITH_BUFFER("type: float, file: two.csv"), 4, "choose one of the columns x, y"},
        {WITH_BUFFER("type: int, file: two.csv, column: y"), 4, "two.csv:3: 4.5 does not fit int"},
        {WITH_BUFFER("type: int, count: 3, file: two.csv, column: x"), 4, "but the count is 3"},
        {WITH_CHECK("u: {golden: {file: two.csv, column: x}}"), 4, "but the output has 4"},
    };
    assert_refused(*state, rows, UG_COUNT(rows));
}

#define TEN(item)                                                                                  \
    "[" item "," item "," item "," item "," item "," item "," item "," item "," item "," item "]"

TEST(input_past_a_limit_is_refused_before_any_work)
{
    static const struct mistake rows[] = {
        {WITH_BUFFER("type: double, count: 1e12, fill: 0"), 4, "half of this machine's memory"},
        {WITH_BUFFER("type: double, shape: [1e9, 1e9, 1e9]"), 4, "over the limit"},
        {"a: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", 1, "limit of 32 levels"},
        {"{a: &a " TEN("1") ", b: &b " TEN("*a") ", c: &c " TEN("*b") ", d: &d " TEN(
             "*c") ", e: " TEN("*d") "}",
         1, "with its aliases expanded"},
        {WITH("params: {a: &a " TEN("1") ", b: *a, c: *a, d: *a, e: *a}"), 4, "10000 combinations"},
    };
    assert_refused(*state, rows, UG_COUNT(rows));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_misspelt_word_gets_a_suggestion),
        cmocka_unit_test(a_trap_of_yaml_is_named),
        cmocka_unit_test(a_case_that_makes_no_sense_is_refused),
        cmocka_unit_test(a_check_that_cannot_fail_is_refused),
        cmocka_unit_test(a_data_file_that_does_not_fit_is_named_with_its_line),
        cmocka_unit_test(input_past_a_limit_is_refused_before_any_work),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
