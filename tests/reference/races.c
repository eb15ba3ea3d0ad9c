/* tests/reference/races.c: each kind of order, and the race that is left without it. */
#include "tests/reference/runner.h"

static const struct ug_findings *warnings_of(const struct ug_run *run, enum ug_cause cause,
                                             struct ug_findings *found)
{
    *found = (struct ug_findings){0};
    UG_EACH (warning, run->warnings)
        if (warning->cause == cause && !found->count)
            *found = (struct ug_findings){warning, 1};
    return found;
}

TEST(lockstep_orders_nothing_and_both_accesses_are_named)
{
    const struct ug_finding *race =
        ASSERT_FOUND(CHECKED(KERNEL_neighbour, 1), UG_CAUSE_RACE, "share",
                     "s[1] is written here and read by another thread of the same warp");
    assert_string_equal(race->notes.items[0].text, "block 0, thread 1");
    assert_string_equal(race->notes.items[1].text, "block 0, thread 0");
    assert_int_equal(race->notes.items[1].place.line, line_of(*state, "take"));
    assert_string_equal(race->buffer, "s");
    assert_clean(CHECKED(KERNEL_neighbour, 0));
}

TEST(syncwarp_orders_its_members_only)
{
    assert_clean(CHECKED(KERNEL_neighbour_after_syncwarp, 16));
    ASSERT_FOUND(CHECKED(KERNEL_neighbour_after_syncwarp, 32), UG_CAUSE_RACE, "share",
                 "another warp");
    assert_clean(CHECKED(KERNEL_neighbour_after_half_syncs, 8));
    ASSERT_FOUND(CHECKED(KERNEL_neighbour_after_half_syncs, 16), UG_CAUSE_RACE, "share",
                 "same warp");
}

TEST(a_barrier_orders_a_block_and_not_a_grid)
{
    const struct ug_run *run = CHECKED(KERNEL_neighbour_after_barrier, 32);
    assert_clean(run);
    assert_true(y_of(run, 64) == 97);
    assert_clean(CHECKED(KERNEL_overwrite_after_reads, 63, .blocks = 1));
    ASSERT_FOUND(CHECKED(KERNEL_overwrite_after_reads, 0), UG_CAUSE_RACE, "overwrite",
                 "another block");
    ASSERT_FOUND(CHECKED(KERNEL_overwrite_after_reads, 127), UG_CAUSE_RACE, "overwrite",
                 "another block");
}

TEST(later_readers_do_not_hide_an_earlier_one)
{
    ASSERT_FOUND(CHECKED(KERNEL_overwrite_after_own_sync, .blocks = 1), UG_CAUSE_RACE,
                 "overwrite late", "another warp");
}

TEST(a_race_is_found_in_every_order_of_turns)
{
    for (enum ug_order order = UG_ORDER_FORWARD; order <= UG_ORDER_SHUFFLED; order++)
        for (int v = 0; v < 128; v += 127)
            ASSERT_FOUND(CHECKED(KERNEL_count_and_peek, v, .options.order = order), UG_CAUSE_RACE,
                         "count", "k[0]");
}

TEST(atomics_do_not_race_within_their_scope)
{
    const struct ug_run *run = CHECKED(KERNEL_count_atomically);
    assert_clean(run);
    assert_int_equal(k_of(run, 0), 128);
    assert_clean(CHECKED(KERNEL_count_by_block_scope, .blocks = 1));
    ASSERT_FOUND(CHECKED(KERNEL_count_by_block_scope), UG_CAUSE_RACE, "block scope",
                 "another block");
}

TEST(a_hand_off_needs_its_fence)
{
    const struct ug_run *run = CHECKED(KERNEL_last_block_sums, true);
    assert_clean(run);
    assert_int_equal(k_of(run, 1), 128 * 129 / 2 - 6);
    ASSERT_FOUND(CHECKED(KERNEL_last_block_sums, false), UG_CAUSE_RACE, "partial", "another block");
}

TEST(a_spin_lock_makes_progress_and_needs_its_fences)
{
    const struct ug_run *run = CHECKED(KERNEL_lock, true);
    assert_clean(run);
    assert_int_equal(k_of(run, 1), 128);
    ASSERT_FOUND(CHECKED(KERNEL_lock, false), UG_CAUSE_RACE, "locked", "k[1]");
}

TEST(a_block_may_wait_for_a_later_one)
{
    for (int stores = 0; stores <= 2; stores += 2) {
        const struct ug_run *run =
            CHECKED(KERNEL_wait_for_last_block, .blocks = 4, .threads = 32, .v = stores);
        assert_clean(run);
        assert_true(y_of(run, 0) == 1);
    }
}

TEST(storing_one_value_is_a_warning)
{
    struct ug_findings found;
    const struct ug_run *run = CHECKED(KERNEL_same_value, true);
    assert_clean(run);
    assert_first(*state, warnings_of(run, UG_CAUSE_SAME_VALUE, &found), UG_CAUSE_SAME_VALUE, "same",
                 "k[1]");
    assert_clean(CHECKED(KERNEL_same_value_then_read));
    ASSERT_FOUND(CHECKED(KERNEL_same_value, false), UG_CAUSE_RACE, "same",
                 "written here and written by");
}

TEST(the_bytes_of_a_word_are_separate)
{
    const struct ug_run *run = CHECKED(KERNEL_adjacent_bytes);
    assert_clean(run);
    assert_int_equal(k_of(run, 3), 0x01010101);
}

TEST(the_read_that_starts_a_swap_loop_is_no_race)
{
    const struct ug_run *run = CHECKED(KERNEL_swap_loop);
    assert_clean(run);
    assert_int_equal(k_of(run, 0), ug_float_bits(128));
}

TEST(threads_that_exit_before_a_barrier_are_a_warning)
{
    struct ug_findings found;
    const struct ug_run *run = CHECKED(KERNEL_early_exit);
    assert_clean(run);
    assert_first(*state, warnings_of(run, UG_CAUSE_SKIPPED_BARRIER, &found),
                 UG_CAUSE_SKIPPED_BARRIER, "skipped", "24 of a block's 64 threads");
    assert_first(*state, warnings_of(run, UG_CAUSE_PROMOTION, &found), UG_CAUSE_PROMOTION,
                 "promotion", "0.3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lockstep_orders_nothing_and_both_accesses_are_named),
        cmocka_unit_test(syncwarp_orders_its_members_only),
        cmocka_unit_test(a_barrier_orders_a_block_and_not_a_grid),
        cmocka_unit_test(later_readers_do_not_hide_an_earlier_one),
        cmocka_unit_test(a_race_is_found_in_every_order_of_turns),
        cmocka_unit_test(atomics_do_not_race_within_their_scope),
        cmocka_unit_test(a_hand_off_needs_its_fence),
        cmocka_unit_test(a_spin_lock_makes_progress_and_needs_its_fences),
        cmocka_unit_test(a_block_may_wait_for_a_later_one),
        cmocka_unit_test(storing_one_value_is_a_warning),
        cmocka_unit_test(the_bytes_of_a_word_are_separate),
        cmocka_unit_test(the_read_that_starts_a_swap_loop_is_no_race),
        cmocka_unit_test(threads_that_exit_before_a_barrier_are_a_warning),
    };
    return cmocka_run_group_tests(tests, compile_kernels, free_kernels);
}
