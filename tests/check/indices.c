/* tests/check/indices.c: the line of a wrong index, bound, guard or launch. */
#include "tests/check/scenario.h"

#include "tests/check/data/indices/slips.h"

#define SLIP(slip, ...) CHECK((enum scenario)(slip), .sources = "indices", __VA_ARGS__)

static void assert_repaired(const struct ug_result *result, const char *expected, const char *name,
                            const char *words)
{
    assert_blamed(result, expected, name);
    assert_place(result, note_saying(result, "repair", words)->place, name);
}

TEST(a_wrong_stride_is_named_where_it_is_made)
{
    const struct ug_result *result = SLIP(ROW_STRIDE, .n = 6, .steps = 3);
    assert_repaired(result, "bug/logic", "stride",
                    "with `r * cols` for `r * rows` here, the gap closes");
    note_saying(result, "inputs", "y[1] reads x[2] to x[4]; the original reads x[3] to x[5]");
}

TEST(an_access_outside_keeps_its_line_and_notes_that_of_its_index)
{
    const struct ug_result *result = SLIP(ROW_STRIDE, .n = 6, .steps = 2);
    assert_blamed(result, "bug/out-of-bounds", "row");
    assert_place(result, note_saying(result, "repair", "`r * cols` for `r * rows`")->place,
                 "stride");
    result = SLIP(ROW_STRIDE, .n = 6, .steps = 2, .no_original = true);
    assert_blamed(result, "bug/out-of-bounds", "row");
    assert_place(result, note_saying(result, "index", "base = r * rows")->place, "stride");
}

TEST(a_loop_that_starts_late_is_named_even_with_one_element)
{
    assert_repaired(SLIP(LATE_LOOP, .n = 1), "bug/logic", "late", "`0` for `1`");
    const struct ug_result *result = SLIP(LATE_LOOP, .n = 9);
    assert_repaired(result, "bug/logic", "late", "`0` for `1`");
    note_saying(result, "inputs", "y[0] never reads x[0]; the original does");
}

TEST(a_bound_is_amended_in_every_instance_of_a_template)
{
    assert_repaired(SLIP(SHORT_LOOP, .n = 5), "bug/logic", "short",
                    "`i <= last` for `i < last` here, the gap closes");
}

TEST(a_shuffle_that_starts_too_near_is_named_by_its_loop)
{
    const struct ug_result *result = SLIP(SHUFFLE_DISTANCE, .n = 32);
    assert_repaired(result, "bug/logic", "distance", "`16` for `8`");
    note_saying(result, "inputs", "never reads x[16] to x[31]");
}

TEST(an_index_is_followed_to_a_store_through_shared_memory_and_into_a_helper)
{
    assert_repaired(SLIP(MIRRORED_STORE, .n = 7), "bug/logic", "mirror", " - 1");
    assert_repaired(SLIP(SHARED_INDEX, .n = 7), "bug/logic", "shared", "`i + 1` for `i + 2`");
    const struct ug_result *result = SLIP(HELPER, .n = 6, .steps = 3);
    assert_verdict(result, "bug/out-of-bounds");
    assert_place(result, note_saying(result, "repair", "`col * rows` for `col * cols`")->place,
                 "helper");
}

TEST(a_clamp_that_was_left_out_is_put_back_with_the_originals_bound)
{
    assert_repaired(SLIP(NO_FLOOR, .n = 9), "bug/logic", "floor", " - 1, 0.625)` for `");
}

TEST(rows_taken_for_columns_are_exchanged)
{
    assert_repaired(SLIP(TRANSPOSED, .n = 6, .steps = 3), "bug/logic", "transposed",
                    "`c * rows + r` for `r * cols + c`");
    assert_repaired(SLIP(TRANSPOSED_TILE, .n = 9, .steps = 3), "bug/logic", "tile",
                    "`[c][r]` for `[r][c]`");
}

TEST(a_macros_argument_is_amended_wherever_it_is_expanded)
{
    assert_repaired(SLIP(MACRO, .n = 7), "bug/logic", "macro",
                    "`i + 1` for `i + 2` here, the gap closes");
}

TEST(exchanged_arguments_are_the_launchs_fault)
{
    assert_repaired(SLIP(SWAPPED_ARGUMENTS, .n = 6, .steps = 3), "bug/logic", "arguments",
                    "`rows` and `cols` exchanged");
}

TEST(an_unwritten_element_names_the_grid_or_the_guard_that_drops_it)
{
    assert_repaired(SLIP(ROUNDED_GRID, .n = 33), "bug/unwritten", "grid", "one block more along x");
    assert_repaired(SLIP(SHARED_GRID, .n = 33), "bug/unwritten", "grid",
                    "in each launch of that size");
    assert_repaired(SLIP(TIGHT_GUARD, .n = 1), "bug/unwritten", "guard", "`n` for `n - 1`");
    assert_repaired(SLIP(TIGHT_GUARD, .n = 40, .no_original = true), "bug/unwritten", "guard",
                    "`n` for `n - 1`");
}

TEST(an_allowance_for_unwritten_elements_still_names_the_launch)
{
    const struct ug_result *result =
        SLIP(TIGHT_GUARD, .n = 40,
             .extra = "allow: [{cause: unwritten, at: 'port.cu:1', why: elsewhere}]");
    assert_blamed(result, "bug/unwritten", "guarded launch");
    assert_place(result, note_saying(result, "repair", "`n` for `n - 1`")->place, "guard");
}

TEST(an_allowance_may_name_the_line_that_makes_an_index_or_the_one_that_uses_it)
{
    const char *const allowances[][2] = {
        {"stride", "allow: [{cause: logic, at: 'port.cu:9', why: meant}]"},
        {"row", "allow: [{cause: logic, at: 'port.cu:12', why: meant}]"}};
    for (size_t k = 0; k < UG_COUNT(allowances); k++)
        assert_blamed(SLIP(ROW_STRIDE, .n = 6, .steps = 3, .extra = allowances[k][1]), "pass",
                      allowances[k][0]);
}

TEST(a_wrong_branch_is_named_whether_or_not_one_change_mends_it)
{
    assert_repaired(SLIP(ONE_SIDED_CLIP, .n = 1, .fill = "-2"), "bug/logic", "clip",
                    "`-limit` for `limit`");
    const struct ug_result *result =
        SLIP(ONE_SIDED_CLIP, .fill = "i == 7 ? -2 : i == 9 ? 2 : uniform(-1, 1)");
    assert_blamed(result, "bug/logic", "clip");
    note_saying(result, "suspect",
                "`fabs(r) > limit` decides 1 of the 1 wrong elements, and 1 of the 31 others");
}

TEST(a_comparison_behind_an_integer_output_is_named)
{
    assert_repaired(SLIP(BINS, .n = 8, .fill = "i", .check = "k: {}"), "bug/logic", "bin",
                    "`x[threadIdx.x] > 4` for `x[threadIdx.x] >= 4`");
}

TEST(a_gap_that_a_float_cannot_hold_is_repaired_in_double)
{
    assert_repaired(SLIP(FAINT_TERM, .n = 7), "bug/logic", "faint", "`i + 1` for `i + 2`");
}

TEST(with_no_repair_the_inputs_and_the_index_are_still_told)
{
    const struct ug_result *result = SLIP(SCRAMBLED, .n = 31, .fill = "i + 1");
    assert_blamed(result, "bug/logic", "scrambled store");
    note_saying(result, "inputs", "y[29] reads x[1]; the original reads x[30]");
    assert_place(result, note_saying(result, "index", "other = (i * 3 + 7) % n")->place,
                 "scrambled index");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_stride_is_named_where_it_is_made),
        cmocka_unit_test(an_access_outside_keeps_its_line_and_notes_that_of_its_index),
        cmocka_unit_test(a_loop_that_starts_late_is_named_even_with_one_element),
        cmocka_unit_test(a_bound_is_amended_in_every_instance_of_a_template),
        cmocka_unit_test(a_shuffle_that_starts_too_near_is_named_by_its_loop),
        cmocka_unit_test(an_index_is_followed_to_a_store_through_shared_memory_and_into_a_helper),
        cmocka_unit_test(rows_taken_for_columns_are_exchanged),
        cmocka_unit_test(a_clamp_that_was_left_out_is_put_back_with_the_originals_bound),
        cmocka_unit_test(a_macros_argument_is_amended_wherever_it_is_expanded),
        cmocka_unit_test(exchanged_arguments_are_the_launchs_fault),
        cmocka_unit_test(an_unwritten_element_names_the_grid_or_the_guard_that_drops_it),
        cmocka_unit_test(an_allowance_for_unwritten_elements_still_names_the_launch),
        cmocka_unit_test(
            an_allowance_may_name_the_line_that_makes_an_index_or_the_one_that_uses_it),
        cmocka_unit_test(a_wrong_branch_is_named_whether_or_not_one_change_mends_it),
        cmocka_unit_test(a_comparison_behind_an_integer_output_is_named),
        cmocka_unit_test(a_gap_that_a_float_cannot_hold_is_repaired_in_double),
        cmocka_unit_test(with_no_repair_the_inputs_and_the_index_are_still_told),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
