/* tests/check/parts.c: the parts of a check that run nothing. */
#include <math.h>
#include <unistd.h>

#include "harness/measure/arrays.h"
#include "harness/measure/pattern.h"
#include "harness/verdict/findings.h"
#include "reference/run/record.h"
#include "tests/folder.h"

TEST(the_gravest_finding_that_is_not_allowed_decides)
{
    struct ug_allowance allowance = {UG_CAUSE_RACE, {"port.cu", 3}, "benign"};
    struct ug_subject subject = {.root = "/case", .allowances = {&allowance, 1}};
    struct ug_result result = {0};
    struct ug_arena *arena = &result.arena;
    ug_finding_add(arena, &result.findings, UG_CAUSE_RACE, (struct ug_place){"/case/port.cu", 3},
                   "a");
    ug_finding_add(arena, &result.findings, UG_CAUSE_ROUNDING,
                   (struct ug_place){"/case2/port.cu", 3}, "b");
    ug_finding_add(arena, &result.findings, UG_CAUSE_RACE, (struct ug_place){"/case/import.cu", 3},
                   "c");
    ug_pronounce(&subject, NULL, false, &result);
    assert_int_equal(result.verdict, UG_BUG);
    assert_string_equal(result.reason, "c");
    assert_string_equal(result.findings.items[0].place.file, "import.cu");
    assert_string_equal(result.findings.items[1].place.file, "/case2/port.cu");
    assert_string_equal(result.findings.items[2].allowed, "benign");
    ug_arena_free(arena);
}

/* `picture` has a character for each element, and '#' for a wrong one. */
static const char *described(struct folder *folder, const char *picture, size_t columns)
{
    size_t count = strlen(picture), shape[] = {columns ? count / columns : 0, columns};
    struct ug_marks marks = {.total = count};
    for (size_t i = 0; i < count; i++)
        if (picture[i] == '#')
            ug_mark(&folder->arena, &marks, i);
    struct ug_check check = {.shape = {shape, columns ? 2 : 0}};
    return ug_describe_marks(&folder->arena, &check, &marks);
}

TEST(the_pattern_of_wrong_elements_is_put_in_words)
{
    assert_string_equal(described(*state, ".......###", 0),
                        "the last 3 of 10 elements, from index 7");
    assert_string_equal(described(*state, "#.........", 0), "only the first of 10 elements");
    assert_string_equal(described(*state, "..###.....", 0), "elements 2 to 4 of 10");
    assert_string_equal(described(*state, "...#...#...#...#....", 0),
                        "4 of 20 elements: 1 in every 4, from index 3");
    assert_string_equal(described(*state, "#####..##..#####", 4),
                        "12 of 16 elements, all within 1 of the boundary");
    assert_string_equal(described(*state, "..#..##.#.......", 0),
                        "4 of 16 elements, between index 2 and 8");
}

TEST(a_set_is_sorted_with_nans_and_the_unwritten_last)
{
    double values[] = {NAN, 3, 0, 99, 1, 1}, tails[] = {0, 0, 0, 0, 0x1p-80, 0};
    uint8_t flags[] = {0, 0, UG_UNWRITTEN, 0, 0, 0}, selected[] = {1, 1, 1, 0, 1, 1};
    uint32_t origins[] = {0, 1, 2, 3, 4, 5};
    ug_sort_selected(selected, &(struct ug_array){UG_DOUBLE, 6, values, tails, NULL, flags},
                     origins);
    assert_memory_equal(origins, ((uint32_t[]){5, 4, 1, 3, 0, 2}), sizeof origins);
    assert_true(values[2] == 3 && tails[1] == 0x1p-80 && flags[5] == UG_UNWRITTEN);
}

TEST(a_recorded_run_comes_back_whole_or_not_at_all)
{
    double values[] = {1.5, -2}, tails[] = {0x1p-70, 0};
    struct ug_constant constant = {UG_FLOAT, 7, "0.1", {"original.c", 4}};
    struct ug_run run = {.outputs = &(struct ug_array){UG_DOUBLE, 2, values, tails},
                         .facts = {.near_ties = true},
                         .constants = {&constant, 1}};
    struct ug_run back = {0};
    struct ug_error err;
    const char *path = path_in(*state, "run");
    assert_true(ug_record_write(path, &run, 1, &err));
    assert_true(ug_record_read(path, &back, 1));
    assert_memory_equal(back.outputs->data, values, sizeof values);
    assert_memory_equal(back.outputs->tail, tails, sizeof tails);
    assert_null(back.outputs->flags);
    assert_true(back.facts.near_ties);
    assert_string_equal(back.constants.items[0].text, "0.1");
    assert_string_equal(back.constants.items[0].place.file, "original.c");
    ug_arena_free(&back.arena);
    size_t size;
    assert_non_null(ug_file_read(&((struct folder *)*state)->arena, path, 1 << 20, &size, &err));
    while (size-- > 0) {
        assert_int_equal(truncate(path, (off_t)size), 0);
        assert_false(ug_record_read(path, &back, 1));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_gravest_finding_that_is_not_allowed_decides),
        cmocka_unit_test(the_pattern_of_wrong_elements_is_put_in_words),
        cmocka_unit_test(a_set_is_sorted_with_nans_and_the_unwritten_last),
        cmocka_unit_test(a_recorded_run_comes_back_whole_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
