/* tests/ptx/load.c: loading PTX that has no run block. */
#include "reference/ptx/load.h"

#include "reference/ptx/program.h"
#include "tests/test.h"

static const struct ug_lifted plain = {".version 9.0\n.target sm_90\n.address_size 64\n"
                                       ".global .align 4 .u32 counts[3] = {7, 8, 9};\n"
                                       ".const .align 8 .f64 unused;\n"
                                       ".shared .align 4 .b8 tile[64];\n"
                                       ".func helper() { ret; }\n"
                                       ".extern .entry elsewhere();\n"
                                       ".visible .entry first(.param .u32 n, .param .u64 to) {\n"
                                       "  .reg .b32 %r<2>;\n"
                                       "  .loc 2 14 3\n"
                                       "  atom.global.add.u32 %r1, [counts], 1;\n"
                                       "  st.shared.u32 [tile], %r1;\n"
                                       "  call helper;\n"
                                       "}\n"
                                       ".visible .entry second() { ret; }\n"
                                       ".file 2 \"/src/a.cu\"\n"};

static struct ug_arena arena;

static const struct ug_program *load(const struct ug_lifted *lifted)
{
    struct ug_error err;
    const struct ug_program *program =
        ug_program_load_with(&arena, lifted, NULL, (struct ug_load_options){.plain = true}, &err);
    assert_non_null(program);
    return program;
}

TEST(every_kernel_of_plain_ptx_is_ready_to_launch)
{
    const struct ug_program *program = load(&plain);
    assert_null(program->run);
    const struct ug_function *first = ug_program_kernel(program, "first");
    assert_int_equal(first->param_bytes, 16);
    assert_int_equal(first->static_shared, 64);
    assert_true(first->blocks_may_talk);
    assert_int_equal(ug_program_kernel(program, "second")->laid_out.code.count, 1);
    static const char *const others[] = {"helper", "elsewhere", "counts", "missing"};
    for (size_t k = 0; k < UG_COUNT(others); k++)
        assert_null(ug_program_kernel(program, others[k]));
}

TEST(a_global_variable_is_found_even_if_no_kernel_names_it)
{
    const struct ug_program *program = load(&plain);
    uint64_t address, size;
    assert_true(ug_program_variable(program, "counts", &address, &size));
    assert_int_equal(size, 12);
    assert_memory_equal(program->variables.items[address >> UG_ALLOCATION_SHIFT].initial,
                        ((uint32_t[]){7, 8, 9}), 12);
    assert_true(ug_program_variable(program, "unused", &address, &size));
    assert_int_equal(size, 8);
    static const char *const others[] = {"tile", "first", "missing"};
    for (size_t k = 0; k < UG_COUNT(others); k++)
        assert_false(ug_program_variable(program, others[k], &address, &size));
}

TEST(lines_come_from_every_file_unless_some_are_the_users)
{
    const struct ug_program *program = load(&plain);
    struct ug_place place = program->sites.items[ug_program_kernel(program, "first")->site];
    assert_string_equal(place.file, "/src/a.cu");
    assert_int_equal(place.line, 14);
    struct ug_lifted listed = plain;
    UG_PUSH(&arena, listed.user_files, "/src/b.cu");
    assert_int_equal(ug_program_kernel(load(&listed), "first")->site, 0);
}

TEST(a_case_needs_its_run_block)
{
    struct ug_error err;
    assert_null(ug_program_load(&arena, &plain, NULL, &err));
    assert_string_equal(err.message, "the lifted code has no run block");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_of_plain_ptx_is_ready_to_launch),
        cmocka_unit_test(a_global_variable_is_found_even_if_no_kernel_names_it),
        cmocka_unit_test(lines_come_from_every_file_unless_some_are_the_users),
        cmocka_unit_test(a_case_needs_its_run_block),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    ug_arena_free(&arena);
    return failed;
}
