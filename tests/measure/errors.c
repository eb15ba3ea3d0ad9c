#include <float.h>
#include <math.h>

#include "harness/measure/measure.h"
#include "tests/test.h"

#define BUDGET(...) budget_of((struct ug_budget){__VA_ARGS__})
#define FLOATS(...)                                                                                \
    (&(struct ug_array){UG_FLOAT, UG_COUNT(((float[]){__VA_ARGS__})), (float[]){__VA_ARGS__}})
#define DOUBLES(...)                                                                               \
    (&(struct ug_array){UG_DOUBLE, UG_COUNT(((double[]){__VA_ARGS__})), (double[]){__VA_ARGS__}})
#define WIDE(head, rest, power)                                                                    \
    (&(struct ug_array){UG_DOUBLE, 1, (double[]){head}, (double[]){rest}, (int32_t[]){power}})

static struct ug_arena arena;

static struct ug_budget budget_of(struct ug_budget given)
{
    double *limits[] = {&given.ulp, &given.rel, &given.abs, &given.norm, &given.outliers};
    for (size_t k = 0; k < UG_COUNT(limits); k++)
        *limits[k] = *limits[k] ? *limits[k] : NAN;
    return given;
}

static struct ug_errors measure(const struct ug_array *got, const struct ug_array *want,
                                struct ug_budget budget)
{
    struct ug_yardstick stick = ug_yardstick(want, NULL, budget, got->type);
    return ug_measure(&arena, &stick, got, NULL);
}

static double ulps(const struct ug_array *got, const struct ug_array *want)
{
    double error = ug_ulp_error(got, want, 0);
    assert_true(measure(got, want, BUDGET(1)).max_ulp == error);
    return error;
}

TEST(a_tie_is_half_an_ulp_from_both_neighbours)
{
    assert_true(ulps(FLOATS(1), DOUBLES(1 + 0x1p-24)) == 0.5);
    assert_true(ulps(FLOATS(1 + 0x1p-23f), DOUBLES(1 + 0x1p-24)) == 0.5);
}

TEST(ulps_are_those_of_the_references_binade)
{
    assert_true(ulps(FLOATS(1 - 0x1p-24f), DOUBLES(1)) == 0.5);
    assert_true(ulps(FLOATS(1), DOUBLES(1 - 0x1p-24)) == 1);
    assert_true(ulps(DOUBLES(1), WIDE(1, -0x1p-55, 0)) == 0.25);
    assert_true(ulps(DOUBLES(-1), WIDE(-1, 0x1p-55, 0)) == 0.25);
    assert_true(ulps(DOUBLES(1), WIDE(1, 0x1p-55, 0)) == 0.125);
}

TEST(below_the_normal_range_a_ulp_is_the_subnormal_spacing)
{
    assert_true(ulps(FLOATS(0), FLOATS(-0.0f)) == 0);
    assert_true(ulps(FLOATS(0x3p-149f), DOUBLES(0)) == 3);
    assert_true(ulps(FLOATS(0), DOUBLES(0x1p-151)) == 0.25);
    assert_true(ulps(DOUBLES(0), WIDE(1, 0, -1076)) == 0.25);
    assert_true(ulps(DOUBLES(0x1p-950), WIDE(1, -0x1p-55, -950)) == 0.25);
}

TEST(infinities_and_nans_match_only_themselves)
{
    assert_true(ulps(FLOATS(NAN), DOUBLES(-NAN)) == 0);
    assert_true(ulps(FLOATS(INFINITY), DOUBLES(INFINITY)) == 0);
    const struct ug_array *wrong[][2] = {
        {FLOATS(NAN), DOUBLES(1)},         {FLOATS(1), DOUBLES(NAN)},
        {FLOATS(INFINITY), DOUBLES(NAN)},  {FLOATS(INFINITY), DOUBLES(-INFINITY)},
        {FLOATS(INFINITY), DOUBLES(1e38)}, {FLOATS(FLT_MAX), DOUBLES(INFINITY)},
    };
    for (size_t k = 0; k < UG_COUNT(wrong); k++) {
        assert_true(isinf(ulps(wrong[k][0], wrong[k][1])));
        assert_int_equal(measure(wrong[k][0], wrong[k][1], BUDGET(1e300, 1e300, 1e300)).over_budget,
                         1);
    }
}

TEST(a_correctly_rounded_overflow_passes_only_a_budget_in_ulps)
{
    assert_true(ulps(FLOATS(INFINITY), DOUBLES(0x1.ffffffp127)) == 0.5);
    assert_true(isinf(ulps(FLOATS(INFINITY), DOUBLES(0x1.fffffefp127))));
    assert_true(isinf(ulps(FLOATS(-INFINITY), DOUBLES(1e39))));
    assert_true(ulps(DOUBLES(INFINITY), WIDE(1, 0, 1024)) == 0.5);
    assert_int_equal(measure(FLOATS(INFINITY), DOUBLES(1e39), BUDGET(0.5)).over_budget, 0);
    assert_int_equal(measure(FLOATS(INFINITY), DOUBLES(1e39), BUDGET(.rel = 1)).over_budget, 1);
    assert_int_equal(measure(FLOATS(INFINITY), DOUBLES(1e39), BUDGET(0)).over_budget, 1);
}

TEST(integers_differ_by_one_beyond_a_doubles_digits)
{
    struct ug_array got = {UG_UINT64, 1, (uint64_t[]){UINT64_MAX}};
    struct ug_array want = {UG_UINT64, 1, (uint64_t[]){UINT64_MAX - 1}};
    struct ug_errors errors = measure(&got, &want, BUDGET(0));
    assert_true(errors.max_ulp == 1);
    assert_int_equal(errors.over_budget, 1);
    assert_string_equal(errors.worst.items[0].got, "18446744073709551615");
    assert_string_equal(errors.worst.items[0].want_bits, "0xfffffffffffffffe");
}

TEST(an_element_passes_within_any_one_budget)
{
    const struct ug_array *got = FLOATS(1000.5f, 0.25f, 10), *want = DOUBLES(1000, 0, 8);
    assert_int_equal(measure(got, want, BUDGET(.rel = 0.001)).over_budget, 2);
    assert_int_equal(measure(got, want, BUDGET(.rel = 0.001, .abs = 0.25)).over_budget, 1);
    assert_int_equal(measure(got, want, BUDGET(.norm = 0x1p-8)).over_budget, 0);
    assert_int_equal(measure(got, want, BUDGET(8192)).over_budget, 2);
    assert_int_equal(measure(got, want, BUDGET(8191)).over_budget, 3);
    assert_int_equal(measure(FLOATS(1099, 101), DOUBLES(1000, 0), BUDGET(0)).over_budget, 1);
}

TEST(the_double_path_is_held_to_the_ports_ulps)
{
    const struct ug_array *got = DOUBLES(1 + 0x1p-23, 1 + 0x1p-21), *want = DOUBLES(1, 1);
    struct ug_yardstick stick = ug_yardstick(want, NULL, BUDGET(2), UG_FLOAT);
    struct ug_errors errors = ug_measure(&arena, &stick, got, NULL);
    assert_true(errors.max_ulp == 0x1p31);
    assert_int_equal(errors.over_budget, 1);
    assert_true(ug_allowed_error(&stick, 0) == 0x1p-22);
}

TEST(only_selected_elements_that_the_reference_wrote_count)
{
    struct ug_array *got = FLOATS(1, 50, 60, 4), *want = DOUBLES(1, 900, 800, 4);
    got->flags = (uint8_t[]){0, 0, 0, UG_UNWRITTEN};
    want->flags = (uint8_t[]){0, 0, UG_UNWRITTEN, 0};
    struct ug_yardstick stick =
        ug_yardstick(want, (uint8_t[]){1, 0, 1, 1}, BUDGET(1, .outliers = 0.5), UG_FLOAT);
    struct ug_errors errors = ug_measure(&arena, &stick, got, NULL);
    assert_true(stick.scale == 4);
    assert_int_equal(errors.compared, 2);
    assert_int_equal(errors.over_budget, 1);
    assert_string_equal(errors.worst.items[0].got, "unwritten");
    assert_int_equal(errors.map.cells.items[1], UG_CELL_EMPTY);
    assert_false(ug_too_many_over(&stick, 1));
    assert_true(ug_too_many_over(&stick, 2));
}

TEST(elements_over_budget_lead_the_worst)
{
    struct ug_errors errors =
        measure(FLOATS(0x1p-20f, 101, 3), DOUBLES(0x1p-30, 100, 3), BUDGET(.abs = 0.5));
    assert_int_equal(errors.worst_index, 0);
    assert_int_equal(errors.worst.count, 2);
    assert_int_equal(errors.worst.items[0].index, 1);
    assert_string_equal(errors.worst.items[0].got_bits, "0x42ca0000");
    assert_string_equal(errors.worst.items[0].want_bits, "0x42c80000");
    assert_true(errors.budget_used == 2);
}

TEST(the_map_puts_an_error_in_its_row_and_column)
{
    enum { ROWS = 130, COLUMNS = 70, COUNT = ROWS * COLUMNS };
    struct ug_array got = {UG_INT32, COUNT, UG_NEW(&arena, int32_t, COUNT)};
    struct ug_array want = {UG_INT32, COUNT, UG_NEW(&arena, int32_t, COUNT)};
    ((int32_t *)got.data)[100 * COLUMNS + 69] = 3;
    struct ug_output output = {.shape = {(size_t[]){13, 10, COLUMNS}, 3}};
    struct ug_yardstick stick = ug_yardstick(&want, NULL, BUDGET(0), UG_INT32);
    struct ug_map map = ug_measure(&arena, &stick, &got, &output).map;
    assert_int_equal(map.rows, 44);
    assert_int_equal(map.columns, 35);
    for (size_t k = 0; k < map.cells.count; k++)
        assert_int_equal(map.cells.items[k], k == 33 * 35 + 34 ? UG_CELL_OVER | 4 : 0);
}

TEST(no_elements_have_no_error)
{
    struct ug_array none = {UG_FLOAT};
    struct ug_errors errors = measure(&none, &none, BUDGET(1));
    assert_true(errors.mean_ulp == 0 && errors.p99_ulp == 0 && errors.compared == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tie_is_half_an_ulp_from_both_neighbours),
        cmocka_unit_test(ulps_are_those_of_the_references_binade),
        cmocka_unit_test(below_the_normal_range_a_ulp_is_the_subnormal_spacing),
        cmocka_unit_test(infinities_and_nans_match_only_themselves),
        cmocka_unit_test(a_correctly_rounded_overflow_passes_only_a_budget_in_ulps),
        cmocka_unit_test(integers_differ_by_one_beyond_a_doubles_digits),
        cmocka_unit_test(an_element_passes_within_any_one_budget),
        cmocka_unit_test(the_double_path_is_held_to_the_ports_ulps),
        cmocka_unit_test(only_selected_elements_that_the_reference_wrote_count),
        cmocka_unit_test(elements_over_budget_lead_the_worst),
        cmocka_unit_test(the_map_puts_an_error_in_its_row_and_column),
        cmocka_unit_test(no_elements_have_no_error),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    ug_arena_free(&arena);
    return failed;
}
