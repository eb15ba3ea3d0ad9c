#include <math.h>

#include "harness/case/npy.h"
#include "harness/suite/dumps.h"
#include "tests/folder.h"

#define UNTYPED UG_TYPE_COUNT

static const float tenths[] = {0.1f, 0.2f, 0.3f, 0.4f, 0.5f, 0.6f};

static struct ug_result compare(struct folder *folder, struct ug_dump got, struct ug_dump want,
                                double ulp)
{
    struct ug_result result;
    ug_compare_dumps(got, want, (struct ug_budget){ulp, NAN, NAN, NAN, NAN, NAN}, &result);
    ug_arena_adopt(&folder->arena, &result.arena);
    return result;
}

static struct ug_dump text(struct folder *folder, const char *name, const char *content)
{
    return (struct ug_dump){put_text(folder, name, content), .type = UNTYPED};
}

static struct ug_dump npy(struct folder *folder, const char *name, size_t rows)
{
    struct ug_error err;
    struct ug_array array = {UG_FLOAT, 6, (void *)tenths};
    assert_true(ug_npy_write(path_in(folder, name), &array, (size_t[]){rows, 6 / rows}, 2, &err));
    return (struct ug_dump){path_in(folder, name), .type = UNTYPED};
}

static struct ug_errors errors_of(struct ug_result result)
{
    assert_int_equal(result.outputs.count, 1);
    return result.outputs.items[0].paths[UG_PATH_GPU];
}

TEST(wanted_text_is_not_rounded)
{
    struct ug_dump want = text(*state, "want.txt", "0.1 0.2 0.3 0.4 0.5 0.6");
    struct ug_result result = compare(*state, npy(*state, "got.npy", 2), want, NAN);
    assert_int_equal(result.verdict, UG_PASS);
    assert_true(fabs(errors_of(result).max_ulp - 0.4) < 1e-6);
    assert_non_null(strstr(result.remarks.items[0], "cannot tell drift from a bug"));
    assert_int_equal(compare(*state, npy(*state, "got.npy", 2), want, 0.3).verdict, UG_DRIFT);
    want.type = UG_FLOAT;
    assert_int_equal(compare(*state, npy(*state, "got.npy", 2), want, 0).verdict, UG_PASS);
}

TEST(a_file_without_a_type_takes_the_others)
{
    struct ug_dump raw = {put_bytes(*state, "raw.bin", tenths, sizeof tenths), .type = UNTYPED};
    struct ug_dump typed = npy(*state, "a.npy", 2),
                   listed = text(*state, "a.csv", ".1,.2,.3\n.4,.5,.6");
    const struct ug_dump pairs[][2] = {{raw, typed}, {typed, raw}, {listed, typed}};
    for (size_t k = 0; k < UG_COUNT(pairs); k++) {
        struct ug_errors errors = errors_of(compare(*state, pairs[k][0], pairs[k][1], 0));
        assert_int_equal(errors.type, UG_FLOAT);
        assert_true(errors.max_ulp == 0);
    }
    assert_int_equal(compare(*state, raw, raw, 0).verdict, UG_ERROR);
    assert_int_equal(compare(*state, raw, listed, 0).verdict, UG_ERROR);
    struct ug_dump told = {raw.path, .type = UG_FLOAT};
    assert_int_equal(compare(*state, told, raw, 0).verdict, UG_PASS);
}

TEST(zeros_in_text_are_not_integers_beside_floats)
{
    struct ug_result result = compare(*state, text(*state, "got.txt", "0\n0\n"),
                                      text(*state, "want.txt", "0.25\n1.5\n"), 4);
    assert_int_equal(errors_of(result).over_budget, 2);
}

TEST(a_spreadsheets_csv_equals_the_clean_one)
{
    struct ug_dump clean = text(*state, "clean.csv", "x,u\n1,1.5\n2,-2.25e-3\n");
    struct ug_dump saved = text(
        *state, "saved.CSV", "\xef\xbb\xbfRun 7\r\n\"X\";\"U\"\r\n1;1,5\r\n;\r\n2;-2,25E-03\r\n");
    clean.column = saved.column = "u";
    struct ug_errors errors = errors_of(compare(*state, saved, clean, 0));
    assert_int_equal(errors.compared, 2);
    assert_int_equal(errors.over_budget, 0);
}

TEST(other_lengths_and_shapes_are_errors_that_name_both)
{
    struct ug_result result = compare(*state, npy(*state, "a.npy", 2), npy(*state, "b.npy", 3), 0);
    assert_int_equal(result.verdict, UG_ERROR);
    assert_non_null(strstr(result.reason, "2 x 3"));
    assert_non_null(strstr(result.reason, "3 x 2"));
    result = compare(*state, npy(*state, "a.npy", 2), text(*state, "short.txt", "0.1\n"), 0);
    assert_int_equal(result.verdict, UG_ERROR);
    assert_int_equal(compare(*state, npy(*state, "a.npy", 2), npy(*state, "b.npy", 6), 0).verdict,
                     UG_PASS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wanted_text_is_not_rounded),
        cmocka_unit_test(a_file_without_a_type_takes_the_others),
        cmocka_unit_test(zeros_in_text_are_not_integers_beside_floats),
        cmocka_unit_test(a_spreadsheets_csv_equals_the_clean_one),
        cmocka_unit_test(other_lengths_and_shapes_are_errors_that_name_both),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
