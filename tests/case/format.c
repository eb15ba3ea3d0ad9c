#include <math.h>

#include "harness/suite/task.h"
#include "tests/case/loading.h"

static const char heat[] = "params: {n: 4096, steps: 200, dt: 0.25, dx: 1.0f}\n"
                           "buffers:\n"
                           "  u:    {type: float, count: n + 1, fill: \"uniform(250, 350)\"}\n"
                           "  next: {type: float, count: count(u), fill: \"u[i]\"}\n"
                           "  spare: {type: int, count: 1}\n"
                           "port:\n"
                           "  source: port.cu\n"
                           "  run: |\n"
                           "    step<<<1, 256>>>(u, next);\n"
                           "    swap(u, next);\n"
                           "original:\n"
                           "  source: original.c\n"
                           "  run: step(u);\n"
                           "check:\n"
                           "  u: {ulp: 64}\n";

static void assert_is_heat(const struct ug_case *loaded)
{
    const struct ug_job *job = &loaded->jobs[UG_PORT];
    assert_int_equal(job->params.items[0].type, UG_INT32);
    assert_int_equal(job->params.items[2].bits, ug_double_bits(0.25));
    assert_int_equal(job->params.items[3].bits, ug_float_bits(1));
    assert_int_equal(job->buffers.items[1].count, 4097);
    assert_memory_equal(values_of(loaded, UG_PORT, 0), values_of(loaded, UG_ORIGINAL, 1), 4097 * 4);
    assert_null(values_of(loaded, UG_PORT, 2));
    assert_string_equal(loaded->code[UG_PORT].run, "step<<<1, 256>>>(u, next);\nswap(u, next);\n");
    assert_int_equal(loaded->code[UG_PORT].run_place.line, 9);
    assert_int_equal(loaded->code[UG_ORIGINAL].run_place.line, 13);
    assert_true(loaded->checks.items[0].budget.ulp == 64);
    assert_true(isnan(loaded->checks.items[0].budget.rel));
}

TEST(the_core_keys_are_read)
{
    const struct ug_case *loaded = load(*state, heat);
    assert_is_heat(loaded);
    assert_string_equal(loaded->name, strrchr(((struct folder *)*state)->path, '/') + 1);
    assert_int_equal(loaded->limits.block, 1024);
    assert_int_equal(loaded->seed, 1);
}

TEST(a_case_saved_on_windows_is_the_same_case)
{
    char utf8[2 * sizeof heat] = "\xef\xbb\xbf", *end = utf8 + 3;
    uint16_t utf16[2 * sizeof heat] = {0xfeff};
    size_t units = 1;
    for (const char *c = heat; *c; c++) {
        if (*c == '\n') {
            *end++ = '\r';
            utf16[units++] = '\r';
        }
        utf16[units++] = (unsigned char)(*end++ = *c);
    }
    assert_is_heat(load(*state, utf8));
    struct ug_case loaded;
    struct ug_error err;
    assert_true(ug_case_load(&loaded, put_bytes(*state, "wide.yaml", utf16, 2 * units),
                             &(struct ug_case_choice){0}, &err));
    assert_is_heat(&loaded);
    ug_arena_free(&loaded.arena);
}

TEST(no_break_spaces_are_blanks)
{
    const struct ug_case *loaded =
        load(*state, BUFFER CHECK "port:\n\u00a0source:\u00a0port.cu\n run: f(1,\u00a02);\n");
    assert_string_equal(loaded->code[UG_PORT].run, "f(1, 2);");
}

static const struct ug_param *params_of(const struct ug_case *loaded)
{
    return loaded->jobs[UG_PORT].params.items;
}

TEST(a_setting_changes_the_value_and_keeps_the_type)
{
    const char *settings[] = {"n=1e2", "dt=2", "dx=0.1"};
    const struct ug_case *loaded = load_as(*state, heat, (struct ug_case_choice){settings, 3});
    assert_int_equal(loaded->jobs[UG_PORT].buffers.items[0].count, 101);
    assert_string_equal(params_of(loaded)[0].text, "100");
    assert_string_equal(params_of(loaded)[2].text, "2.0");
    assert_int_equal(params_of(loaded)[3].bits, ug_float_bits(0.1f));
    static const char *const refused[][2] = {{"n=1.5", "must be an int"},
                                             {"n=3000000000", "must be an int"},
                                             {"step=1", "did you mean 'steps'?"},
                                             {"n", "expected NAME=VALUE"}};
    for (size_t k = 0; k < UG_COUNT(refused); k++) {
        struct ug_error err;
        assert_null(try_load(*state, heat, (struct ug_case_choice){refused[k], 1}, &err));
        assert_says(&err, refused[k][1]);
    }
}

TEST(a_param_may_be_computed_from_those_above_it)
{
    const struct ug_case *loaded = load_as(
        *state, "params: {n: 1 << 20, dx: 1.0 / n, two: 1 + 1.f, far: n * 2L}\n" BUFFER PORT CHECK,
        (struct ug_case_choice){(const char *[]){"n=10"}, 1});
    assert_string_equal(params_of(loaded)[1].text, "0.1");
    assert_string_equal(params_of(loaded)[2].text, "2.0f");
    assert_int_equal(params_of(loaded)[3].type, UG_INT64);
    assert_int_equal(params_of(loaded)[3].bits, 20);
}

TEST(lists_make_every_combination)
{
    const char *text = "params: {n: [1, 255], k: 3, b: [32, 64, 128]}\n" BUFFER PORT CHECK;
    const struct ug_case *fifth = load_as(*state, text, (struct ug_case_choice){.variant = 4});
    assert_int_equal(fifth->variant_count, 6);
    assert_string_equal(fifth->variant_label, "n=255,b=64");
    const char *setting = "b=7";
    assert_int_equal(load_as(*state, text, (struct ug_case_choice){&setting, 1})->variant_count, 2);
}

TEST(small_shrinks_only_what_is_larger)
{
    const char *text = "params: {n: [3, 1000]}\nsmall: {n: 16}\n" BUFFER PORT CHECK;
    const struct ug_case *tiny = load_as(*state, text, (struct ug_case_choice){.small = true});
    assert_false(tiny->has_small);
    assert_int_equal(params_of(tiny)->bits, 3);
    for (int small = 0; small <= 1; small++) {
        const struct ug_case *large =
            load_as(*state, text, (struct ug_case_choice){.variant = 1, .small = small});
        assert_true(large->has_small);
        assert_int_equal(params_of(large)->bits, small ? 16 : 1000);
    }
}

TEST(both_sides_start_from_the_narrower_value)
{
    const struct ug_case *loaded = load(
        *state,
        "buffers: {u: {type: float, original_type: double, count: 1, fill: 0.1}}\n" PORT ORIGINAL
            CHECK);
    assert_true(*(const float *)values_of(loaded, UG_PORT, 0) == 0.1f);
    assert_true(*(const double *)values_of(loaded, UG_ORIGINAL, 0) == (double)0.1f);
    assert_int_equal(loaded->jobs[UG_ORIGINAL].outputs.items[0].type, UG_DOUBLE);
}

TEST(fields_are_laid_out_as_in_c)
{
    struct body {
        int8_t kind;
        double x;
        float mass;
    };
    const struct ug_case *loaded = load(*state, "buffers:\n"
                                                "  b:\n"
                                                "    count: 3\n"
                                                "    fields:\n"
                                                "      kind: {type: int8_t, fill: i}\n"
                                                "      x: {type: double, fill: \"b[i].kind / 4\"}\n"
                                                "      mass: {type: float, fill: 2}\n" PORT
                                                "check: {b: {ulp: 1}, b.x: {ulp: 9}}");
    const struct body *bodies = values_of(loaded, UG_PORT, 0);
    assert_true(bodies[2].kind == 2 && bodies[2].x == 0.5 && bodies[2].mass == 2);
    assert_int_equal(loaded->checks.count, 3);
    assert_string_equal(loaded->checks.items[2].name, "b.x");
    assert_true(loaded->checks.items[2].budget.ulp == 9);
    struct ug_view mass = loaded->jobs[UG_PORT].outputs.items[1];
    assert_int_equal(mass.offset, offsetof(struct body, mass));
    assert_int_equal(mass.stride, sizeof(struct body));
}

TEST(a_shape_gives_the_count_and_subscripts)
{
    const struct ug_case *loaded = load(
        *state, "buffers:\n"
                "  a: {type: int, shape: [2, 3], fill: i}\n"
                "  u: {type: int, shape: [3, 2], fill: \"a[i % 2][i / 2]\", memory: host}\n" PORT
                "check: {u: {where: i % 2, unordered: true, outliers: 0.25}}\n");
    assert_memory_equal(values_of(loaded, UG_PORT, 1), ((int[]){0, 3, 1, 4, 2, 5}), 24);
    assert_true(loaded->jobs[UG_PORT].buffers.items[1].on_host);
    const struct ug_check *check = loaded->checks.items;
    assert_memory_equal(check->selected, "\0\1\0\1\0\1", 6);
    assert_true(check->unordered && check->budget.outliers == 0.25 && check->shape.items[0] == 3);
}

TEST(flags_are_split_like_a_shell_but_only_params_are_expanded)
{
    const struct ug_case *loaded =
        load(*state, "params: {n: 8}\nsource: port.cu\narch: sm_80\n"
                     "flags: -DN=${n} '-DS=a b' -I\"my dir\" $HOME;`x`\n" BUFFER CHECK
                     "port: {run: a}\noriginal: {run: b, flags: [\"-DT='c d'\"]}\n");
    const char *const want[] = {"-DN=8", "-DS=a b", "-Imy dir", "$HOME;`x`"};
    assert_int_equal(loaded->code[UG_PORT].flags.count, UG_COUNT(want));
    for (size_t k = 0; k < UG_COUNT(want); k++)
        assert_string_equal(loaded->code[UG_PORT].flags.items[k], want[k]);
    assert_string_equal(loaded->code[UG_ORIGINAL].flags.items[0], "-DT='c d'");
    assert_string_equal(loaded->code[UG_ORIGINAL].arch, "sm_80");
    assert_string_equal(loaded->code[UG_ORIGINAL].files.items[0], path_in(*state, "port.cu"));
}

TEST(folded_code_keeps_the_lines_that_a_compiler_will_blame)
{
    const struct ug_case *loaded = load(*state, BUFFER CHECK "port:\n  source: port.cu\n  run: >\n"
                                                             "    a(); // first\n    b();\n");
    assert_int_equal(loaded->code[UG_PORT].run_place.line, 6);
    assert_string_equal(loaded->code[UG_PORT].run, "a(); // first \nb();");
}

TEST(the_gates_keys_are_read)
{
    const struct ug_case *loaded =
        load(*state, BUFFER PORT CHECK
             "expect: bug/race\ntags: [slow, fluid]\nseed: 9\ntimeout: 2.5\nsetup: init(u);\n"
             "limits: {grid: [65535, 9], block: 512, stack: 4096, steps: 1e9}\n"
             "allow: [{cause: race, at: \"port.cu:12\", why: benign}]\n");
    assert_true(loaded->expected_verdict == UG_BUG && loaded->expected_cause == UG_CAUSE_RACE);
    assert_string_equal(loaded->tags.items[1], "fluid");
    assert_string_equal(loaded->setup, "init(u);");
    assert_true(loaded->seed == 9 && loaded->timeout == 2.5 && !loaded->has_original);
    assert_memory_equal(loaded->limits.grid, ((uint32_t[]){65535, 9, 65535}), 12);
    assert_true(loaded->limits.stack == 4096 && loaded->limits.steps == 1000000000);
    assert_string_equal(loaded->allowances.items[0].at.file, "port.cu");
    assert_int_equal(loaded->allowances.items[0].at.line, 12);
}

TEST(anchors_and_merge_keys_share_settings)
{
    const struct ug_case *loaded =
        load(*state, "x-field: &field {type: int, count: 2, fill: 5}\n"
                     "buffers: {u: *field, v: {<<: *field, fill: 6}}\n" PORT CHECK);
    assert_memory_equal(values_of(loaded, UG_PORT, 0), ((int[]){5, 5}), 8);
    assert_memory_equal(values_of(loaded, UG_PORT, 1), ((int[]){6, 6}), 8);
}

TEST(files_give_values_counts_and_golden_arrays)
{
    put_text(*state, "states.csv", "T,P\n300.5,1\n310.25,2\n");
    const struct ug_case *loaded =
        load(*state, "lift: false\nbuffers: {u: {type: float, file: states.csv, column: T}}\n" PORT
                     "check: {u: {golden: {file: states.csv, column: T}}}\n");
    assert_int_equal(loaded->jobs[UG_PORT].buffers.items[0].count, 2);
    assert_memory_equal(values_of(loaded, UG_PORT, 0), ((float[]){300.5f, 310.25f}), 8);
    assert_true(ug_array_at(loaded->checks.items[0].golden, 1) == 310.25);
    assert_int_equal(loaded->checks.items[0].golden_digits, 5);
    assert_int_equal(loaded->data_files.count, 2);
    assert_string_equal(loaded->data_files.items[1], path_in(*state, "states.csv"));
}

TEST(a_long_fill_can_be_cancelled)
{
    atomic_bool cancel = true;
    struct ug_error err;
    assert_null(try_load(*state, "buffers: {u: {type: int, count: 1e6, fill: i}}\n" PORT CHECK,
                         (struct ug_case_choice){.cancel = &cancel}, &err));
    assert_says(&err, "interrupted");
}

TEST(a_case_file_is_read_once_for_all_its_choices)
{
    struct folder *folder = *state;
    put_text(folder, "once.cu", "");
    const char *path = put_text(folder, "once.yaml",
                                "params: {n: [2, 3]}\nbuffers: {y: {type: int, count: n}}\n"
                                "port: {source: once.cu, run: ;}\ncheck: {y: {}}\n");
    struct ug_tasks tasks = {0};
    ug_tasks_find(&folder->arena, path, &(struct ug_task){0}, &(struct ug_selection){0}, &tasks);
    assert_int_equal(remove(path), 0);
    assert_int_equal(tasks.count, 2);
    UG_EACH (task, tasks) {
        const struct ug_case *outline = ug_task_outline(&folder->arena, task);
        assert_true(outline->is_whole);
        assert_int_equal(outline->jobs[UG_PORT].buffers.items[0].count, 2 + task->choice.variant);
        assert_ptr_equal(ug_task_outline(&folder->arena, task), outline);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_core_keys_are_read),
        cmocka_unit_test(a_case_saved_on_windows_is_the_same_case),
        cmocka_unit_test(no_break_spaces_are_blanks),
        cmocka_unit_test(a_setting_changes_the_value_and_keeps_the_type),
        cmocka_unit_test(a_param_may_be_computed_from_those_above_it),
        cmocka_unit_test(lists_make_every_combination),
        cmocka_unit_test(small_shrinks_only_what_is_larger),
        cmocka_unit_test(both_sides_start_from_the_narrower_value),
        cmocka_unit_test(fields_are_laid_out_as_in_c),
        cmocka_unit_test(a_shape_gives_the_count_and_subscripts),
        cmocka_unit_test(flags_are_split_like_a_shell_but_only_params_are_expanded),
        cmocka_unit_test(folded_code_keeps_the_lines_that_a_compiler_will_blame),
        cmocka_unit_test(the_gates_keys_are_read),
        cmocka_unit_test(anchors_and_merge_keys_share_settings),
        cmocka_unit_test(files_give_values_counts_and_golden_arrays),
        cmocka_unit_test(a_case_file_is_read_once_for_all_its_choices),
        cmocka_unit_test(a_long_fill_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
