#include <string.h>

#include "base/deadline.h"
#include "base/error.h"
#include "tests/test.h"

TEST(allocations_are_zeroed_aligned_and_apart)
{
    struct ug_arena arena = {0};
    enum { BLOCKS = 300 };
    unsigned char *blocks[BLOCKS];
    for (size_t k = 0; k < BLOCKS; k++) {
        blocks[k] = ug_alloc(&arena, k * k);
        assert_int_equal((uintptr_t)blocks[k] % 16, 0);
        for (size_t i = 0; i < k * k; i++)
            assert_false(blocks[k][i]);
        memset(blocks[k], (int)(k % 255) + 1, k * k);
    }
    for (size_t k = 1; k < BLOCKS; k++)
        assert_true(blocks[k][0] == k % 255 + 1 && blocks[k][k * k - 1] == k % 255 + 1);
    ug_arena_free(&arena);
}

TEST(a_list_keeps_its_items_as_it_grows)
{
    struct ug_arena arena = {0};
    UG_LIST(size_t) list = {0};
    for (size_t k = 1; k <= 10000; k++)
        assert_int_equal(*UG_PUSH(&arena, list, k), k);
    size_t sum = 0;
    UG_EACH (item, list)
        sum += *item;
    assert_int_equal(sum, 50005000);
    ug_arena_free(&arena);
}

TEST(adopted_memory_outlives_its_first_arena)
{
    struct ug_arena keeper = {0}, scratch = {0};
    const char *own = ug_strdup(&keeper, "own"), *text = ug_format(&scratch, "%d-%s", 7, "seven");
    ug_arena_adopt(&keeper, &scratch);
    assert_null(scratch.chunks);
    ug_arena_free(&scratch);
    assert_string_equal(ug_format(&keeper, "%s %s", own, text), "own 7-seven");
    ug_arena_free(&keeper);
}

TEST(a_copied_finding_shares_nothing_with_its_model)
{
    struct ug_arena keeper = {0}, scratch = {0};
    struct ug_findings first = {0}, second = {0};
    struct ug_finding *model = ug_finding_add(&scratch, &first, UG_CAUSE_RACE,
                                              (struct ug_place){"port.cu", 12}, "u[%d]", 256);
    model->hint = ug_strdup(&scratch, "swap");
    ug_finding_note(&scratch, model, "read", (struct ug_place){"port.cu", 11}, "block %d", 0);
    const struct ug_finding *copy = ug_finding_copy(&keeper, &second, model);
    assert_ptr_not_equal(copy->message, model->message);
    assert_ptr_not_equal(copy->notes.items, model->notes.items);
    ug_arena_free(&scratch);
    assert_string_equal(copy->message, "u[256]");
    assert_string_equal(copy->hint, "swap");
    assert_string_equal(copy->notes.items[0].text, "block 0");
    assert_string_equal(copy->notes.items[0].place.file, "port.cu");
    ug_arena_free(&keeper);
}

TEST(every_cause_and_verdict_is_found_by_its_name)
{
    for (enum ug_cause cause = UG_CAUSE_NONE + 1; cause < UG_CAUSE_COUNT; cause++)
        assert_int_equal(ug_cause_named(ug_cause_name(cause)), cause);
    const char *by_exit_status[] = {"pass", "drift", "error", "bug", "flaky", "undecided"};
    for (size_t status = 0; status < UG_COUNT(by_exit_status); status++)
        assert_int_equal(ug_verdict_named(by_exit_status[status]), status);
    assert_int_equal(ug_cause_verdict(ug_cause_named("fast-math")), UG_DRIFT);
    assert_int_equal(ug_cause_verdict(ug_cause_named("no-gpu")), UG_ERROR);
    assert_int_equal(ug_cause_verdict(ug_cause_named("device")), UG_BUG);
    assert_int_equal(ug_cause_verdict(ug_cause_named("literals")), UG_UNDECIDED);
}

TEST(an_error_can_quote_itself)
{
    struct ug_error err;
    assert_false(ug_fail(&err, UG_CAUSE_CASE, (struct ug_place){"a.yaml", 3}, "inner"));
    ug_error_set(&err, UG_CAUSE_LIMIT, ug_error_place(&err), "outer: %s", err.message);
    assert_string_equal(err.message, "outer: inner");
    assert_string_equal(err.file, "a.yaml");
}

TEST(a_deadline_passes_by_time_or_by_cancelling)
{
    atomic_bool cancel = false;
    assert_false(ug_deadline_passed((struct ug_deadline){0, &cancel}));
    assert_false(ug_deadline_passed((struct ug_deadline){ug_now() + 3600}));
    assert_true(ug_deadline_passed((struct ug_deadline){ug_now() / 2}));
    cancel = true;
    assert_true(ug_deadline_passed((struct ug_deadline){0, &cancel}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(allocations_are_zeroed_aligned_and_apart),
        cmocka_unit_test(a_list_keeps_its_items_as_it_grows),
        cmocka_unit_test(adopted_memory_outlives_its_first_arena),
        cmocka_unit_test(a_copied_finding_shares_nothing_with_its_model),
        cmocka_unit_test(every_cause_and_verdict_is_found_by_its_name),
        cmocka_unit_test(an_error_can_quote_itself),
        cmocka_unit_test(a_deadline_passes_by_time_or_by_cancelling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
