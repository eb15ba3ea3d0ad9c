/* tests/reference/faults.c: bad accesses, unwritten data, barriers, hangs, stacks and launches. */
#include "tests/reference/runner.h"

TEST(an_overrun_names_its_element_and_thread)
{
    assert_clean(CHECKED(KERNEL_overrun_global, 0));
    const struct ug_finding *past =
        ASSERT_FOUND(CHECKED(KERNEL_overrun_global, 1), UG_CAUSE_OUT_OF_BOUNDS, "global",
                     "x[128] is read, but x has only 128 elements");
    assert_int_equal(past->block[0], 1);
    assert_int_equal(past->thread[0], 63);
    assert_int_equal(
        ASSERT_FOUND(RUN(KERNEL_overrun_global, -2), UG_CAUSE_OUT_OF_BOUNDS, "global", "x[-2]")
            ->index,
        -2);
}

TEST(no_overrun_lands_in_a_neighbour)
{
    ASSERT_FOUND(CHECKED(KERNEL_overrun_shared, 1), UG_CAUSE_OUT_OF_BOUNDS, "shared",
                 "first[64] is written");
    ASSERT_FOUND(CHECKED(KERNEL_overrun_dynamic), UG_CAUSE_OUT_OF_BOUNDS, "dynamic",
                 "tile has only 32");
    assert_clean(CHECKED(KERNEL_overrun_dynamic, .threads = 32));
    assert_clean(CHECKED(KERNEL_overrun_local, 3));
    ASSERT_FOUND(CHECKED(KERNEL_overrun_local, 4), UG_CAUSE_OUT_OF_BOUNDS, "local", "weights[4]");
}

TEST(a_kernel_may_use_only_live_aligned_device_memory)
{
    assert_clean(CHECKED(KERNEL_misaligned, 4));
    ASSERT_FOUND(CHECKED(KERNEL_misaligned, 1), UG_CAUSE_OUT_OF_BOUNDS, "misaligned",
                 "multiple of 16");
    ASSERT_FOUND(CHECKED(KERNEL_USE_AFTER_FREE), UG_CAUSE_OUT_OF_BOUNDS, "global",
                 "after it was freed");
    ASSERT_FOUND(CHECKED(KERNEL_HOST_POINTER), UG_CAUSE_OUT_OF_BOUNDS, "global", "host memory");
}

TEST(unwritten_data_is_a_fault_only_where_it_matters)
{
    assert_clean(CHECKED(KERNEL_unset_variable, 64));
    ASSERT_FOUND(CHECKED(KERNEL_unset_variable, 63), UG_CAUSE_UNINITIALISED, "unset",
                 "output y[63]");
    assert_clean(CHECKED(KERNEL_unset_shared, 60));
    ASSERT_FOUND(CHECKED(KERNEL_unset_shared, 61), UG_CAUSE_UNINITIALISED, "unset shared", "s[60]");
    ASSERT_FOUND(CHECKED(KERNEL_unset_index, 1), UG_CAUSE_UNINITIALISED, "unset index", "address");
    assert_clean(CHECKED(KERNEL_shuffle_from_absent, 19));
    ASSERT_FOUND(CHECKED(KERNEL_shuffle_from_absent, 20), UG_CAUSE_UNINITIALISED, "absent",
                 "lane 20");
}

TEST(padding_and_bit_fields_are_not_unwritten_data)
{
    const struct ug_run *run = CHECKED(KERNEL_padding_and_bit_fields, 1);
    assert_clean(run);
    assert_true(y_of(run, 9) == 16);
}

TEST(outputs_that_were_never_stored_are_flagged)
{
    const struct ug_run *run = CHECKED(KERNEL_write_even);
    assert_clean(run);
    for (size_t i = 0; i < 128; i++)
        assert_int_equal(run->outputs[0].flags[i], i % 2 ? UG_UNWRITTEN : 0);
}

TEST(a_copy_keeps_the_line_that_stored_a_value)
{
    const struct ug_run *run = CHECKED(KERNEL_tiny_addends, .options.record = true);
    assert_int_equal(run->stores[0][0].line, line_of(*state, "swap"));
    assert_int_equal(run->stores[0][1].line, 0);
}

TEST(threads_must_wait_at_the_same_place)
{
    ASSERT_FOUND(CHECKED(KERNEL_split_barrier), UG_CAUSE_BARRIER, "split",
                 "others wait at another");
    assert_clean(CHECKED(KERNEL_split_barrier, .threads = 40));
    ASSERT_FOUND(CHECKED(KERNEL_absent_lanes), UG_CAUSE_BARRIER, "waits", "never come");
}

TEST(a_hang_is_a_step_limit_that_can_be_raised)
{
    ASSERT_FOUND(CHECKED(KERNEL_endless_loop, 2), UG_CAUSE_HANG, "endless", "1000000 instructions");
    ASSERT_FOUND(CHECKED(KERNEL_endless_loop, 0, .steps = 100), UG_CAUSE_HANG, "endless",
                 "100 instr");
    assert_clean(CHECKED(KERNEL_endless_loop, 0, .steps = 2000));
    ASSERT_FOUND(CHECKED(KERNEL_endless_wait, .blocks = 20), UG_CAUSE_HANG, "spin", "loop");
    ASSERT_FOUND(CHECKED(KERNEL_endless_barriers, 0, .steps = UINT64_MAX), UG_CAUSE_HANG, "halving",
                 "never ends");
    assert_clean(CHECKED(KERNEL_endless_barriers, 1));
}

TEST(recursion_is_held_to_the_stack_limit)
{
    assert_clean(RUN(KERNEL_recursion, 2, .options.shipping = true));
    const struct ug_finding *overflow =
        ASSERT_FOUND(RUN(KERNEL_recursion, 20, .options.shipping = true), UG_CAUSE_STACK, "descend",
                     "the limit is 1024");
    assert_non_null(strstr(overflow->hint, "cudaLimitStackSize"));
    assert_non_null(strstr(overflow->notes.items[0].text, "recursion > descend > descend"));
    ASSERT_FOUND(RUN(KERNEL_recursion, -1, .blocks = 1, .threads = 1, .steps = 1 << 30),
                 UG_CAUSE_STACK, "descend", "has not ended");
}

TEST(a_launch_that_a_device_refuses_is_a_bug)
{
    ASSERT_FOUND(CHECKED(KERNEL_tenth, .threads = 1025), UG_CAUSE_LAUNCH, "launch", "1025 threads");
    const struct ug_run *empty = CHECKED(KERNEL_tenth, .blocks = -1);
    ASSERT_FOUND(empty, UG_CAUSE_LAUNCH, "launch", "size of 0");
    assert_null(empty->outputs);
}

TEST(an_unsupported_instruction_is_an_error_once_it_is_reached)
{
    assert_clean(CHECKED(KERNEL_texture_query, false));
    assert_null(CHECKED(KERNEL_texture_query, true, .may_fail = true)->outputs);
    const struct ug_error *err = last_error(*state);
    assert_int_equal(err->cause, UG_CAUSE_UNSUPPORTED);
    assert_int_equal(err->line, line_of(*state, "texture"));
    assert_non_null(strstr(err->message, "txq.width.b32"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_overrun_names_its_element_and_thread),
        cmocka_unit_test(no_overrun_lands_in_a_neighbour),
        cmocka_unit_test(a_kernel_may_use_only_live_aligned_device_memory),
        cmocka_unit_test(unwritten_data_is_a_fault_only_where_it_matters),
        cmocka_unit_test(padding_and_bit_fields_are_not_unwritten_data),
        cmocka_unit_test(outputs_that_were_never_stored_are_flagged),
        cmocka_unit_test(a_copy_keeps_the_line_that_stored_a_value),
        cmocka_unit_test(threads_must_wait_at_the_same_place),
        cmocka_unit_test(a_hang_is_a_step_limit_that_can_be_raised),
        cmocka_unit_test(recursion_is_held_to_the_stack_limit),
        cmocka_unit_test(a_launch_that_a_device_refuses_is_a_bug),
        cmocka_unit_test(an_unsupported_instruction_is_an_error_once_it_is_reached),
    };
    return cmocka_run_group_tests(tests, compile_kernels, free_kernels);
}
