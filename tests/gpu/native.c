/* The original as the host compiler builds it, and a case's `setup`. */
#include <signal.h>

#include "tests/gpu/bench.h"

TEST(c_is_run_as_c)
{
    struct bench *bench = open_original(*state, "abs.c",
                                        "#include <stdlib.h>\nvoid f(float *y, float *new) { for "
                                        "(int i = 0; i < 4; i++) y[i] = abs(new[i] / 2); }\n",
                                        "f(y, x);");
    assert_values(run_original(bench, 1).outputs, 0, 1, 1, 2);
}

TEST(a_c_original_may_have_a_run_block_in_cxx)
{
    struct bench *bench = open_original(
        *state, "twice.c", "float twice(float v) { return 2 * v; }\n",
        "for (auto &v : *(float (*)[4])x) v = twice(v); swap(x, y); y[0] = count(y);");
    assert_values(run_original(bench, 1).outputs, 4, 4, 6, 8);
}

TEST(every_run_starts_with_fresh_buffers_and_globals)
{
    struct bench *bench = open_original(*state, "state.c", "int calls;\n",
                                        "x[0] += ++calls; swap(x, y); return; swap(x, y);");
    struct ug_native_run run = run_original(bench, 3);
    assert_int_equal(run.finished, 3);
    assert_values(&run.outputs[2], 2, 2, 3, 4);
}

TEST(runs_that_differ_are_each_kept)
{
    struct bench *bench =
        open_original(*state, "pid.c", "#include <unistd.h>\n", "y[0] = getpid();");
    struct ug_native_run run = run_original(bench, 2);
    assert_true(ug_array_at(&run.outputs[0], 0) != ug_array_at(&run.outputs[1], 0));
}

TEST(a_crash_is_reported_with_its_line)
{
    struct bench *bench =
        open_original(*state, "crash.c",
                      "float *volatile nowhere;\nvoid f(void) {\n  *nowhere = 1;\n}\n", "f();");
    struct ug_native_run run = run_original(bench, 1);
    assert_int_equal(run.end, UG_NATIVE_CRASHED);
    assert_int_equal(run.code, SIGSEGV);
    assert_place(run.place, "crash.c", 3);
}

TEST(a_call_to_exit_is_no_success)
{
    struct bench *bench = open_original(*state, "exit.c", "#include <stdio.h>\n",
                                        "fputs(\"no input\\n\", stderr); exit(0);");
    struct ug_native_run run = run_original(bench, 1);
    assert_int_equal(run.end, UG_NATIVE_CRASHED);
    assert_string_equal(run.message, "it exited with status 0, after printing: no input");
}

TEST(an_endless_loop_ends_at_the_deadline)
{
    struct bench *bench =
        open_original(*state, "loop.c", "#include <unistd.h>\n", "for (;;) pause();");
    assert_done(bench,
                ug_native_prepare(bench->arena, &bench->builds[UG_ORIGINAL], NULL, &bench->err));
    bench->builds[UG_ORIGINAL].deadline.at = ug_now() + 0.2;
    assert_int_equal(run_original(bench, 1).end, UG_NATIVE_TIMED_OUT);
}

TEST(only_what_the_run_block_uses_must_link)
{
    const char *source =
        "void absent(void);\nint main(void) { absent(); }\nvoid f(void) {\n  absent();\n}\n";
    assert_int_equal(run_original(open_original(*state, "link.c", source, "y[0] = 1;"), 1).end,
                     UG_NATIVE_FINISHED);
    struct bench *bench = open_original(*state, "link.c", source, "f();");
    assert_false(ug_native_prepare(bench->arena, &bench->builds[UG_ORIGINAL], NULL, &bench->err));
    assert_says(&bench->err, "undefined reference to `absent'");
    assert_place(ug_error_place(&bench->err), "link.c", 4);
}

TEST(a_field_of_an_array_of_structs_is_an_output)
{
    put_text(*state, "body.c",
             "struct body { char kind; double mass; };\n"
             "void f(struct body *b) { for (int i = 0; i < 4; i++) b[i].mass *= b[i].kind; }\n");
    struct bench *bench =
        open_case(*state, "buffers:\n  b:\n    count: 4\n    fields: {kind: {type: int8_t, fill: "
                          "i}, mass: {type: double, fill: 0.5}}\n"
                          "check: {b.mass: {}}\nsource: body.c\nport: {run: ;}\noriginal: {run: "
                          "f((struct body *)b);}\n");
    assert_values(run_original(bench, 1).outputs, 0, 0.5, 1, 1.5);
}

TEST(setup_gives_both_sides_the_values_of_the_narrower_type)
{
    put_text(*state, "init.c",
             "void init(double *v) { for (int i = 0; i < 4; i++) v[i] = 0.1 * i; }\n");
    struct bench *bench = open_case(
        *state,
        "buffers:\n  x: {type: float, original_type: double, count: 4}\n  y: {type: float, count: "
        "4}\n"
        "check: {y: {}}\nsource: init.c\nsetup: init(x);\nport: {run: ;}\noriginal: {run: ;}\n");
    struct ug_case *loaded = &bench->loaded;
    struct ug_setup setup = {&bench->tools, loaded->setup, loaded->setup_place,
                             loaded->code,  loaded->jobs,  2};
    assert_done(bench, ug_native_setup(bench->arena, &setup, &bench->err));
    for (int side = 0; side < UG_SIDE_COUNT; side++) {
        const struct ug_buffer *buffers = loaded->jobs[side].buffers.items;
        assert_values(&(struct ug_array){buffers[0].type, 4, (void *)buffers[0].bytes}, 0,
                      0x1.99999ap-4, 0x1.99999ap-3, 0x1.333334p-2);
        assert_null(buffers[1].bytes);
    }
}

TEST(each_run_may_have_inputs_of_its_own)
{
    struct bench *bench = open_original(
        *state, "twice.c",
        "void f(float *y, float *x) { for (int i = 0; i < 4; i++) y[i] = 2 * x[i]; }", "f(y, x);");
    const struct ug_job *own = bench->builds[UG_ORIGINAL].job;
    struct ug_job other = *own;
    struct ug_buffer buffers[] = {own->buffers.items[0], own->buffers.items[1]};
    buffers[0].bytes = (float[]){5, 6, 7, 8};
    other.buffers.items = buffers;
    struct ug_native_options options = {.repeat = 3,
                                        .jobs = (const struct ug_job *[]){own, &other, own}};
    struct ug_native_run run = {0};
    assert_done(bench, ug_native_run(bench->arena, &bench->builds[UG_ORIGINAL], &options, &run,
                                     &bench->err));
    assert_values(&run.outputs[0], 2, 4, 6, 8);
    assert_values(&run.outputs[1], 10, 12, 14, 16);
    assert_values(&run.outputs[2], 2, 4, 6, 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_run_may_have_inputs_of_its_own),
        cmocka_unit_test(c_is_run_as_c),
        cmocka_unit_test(a_c_original_may_have_a_run_block_in_cxx),
        cmocka_unit_test(every_run_starts_with_fresh_buffers_and_globals),
        cmocka_unit_test(runs_that_differ_are_each_kept),
        cmocka_unit_test(a_crash_is_reported_with_its_line),
        cmocka_unit_test(a_call_to_exit_is_no_success),
        cmocka_unit_test(an_endless_loop_ends_at_the_deadline),
        cmocka_unit_test(only_what_the_run_block_uses_must_link),
        cmocka_unit_test(a_field_of_an_array_of_structs_is_an_output),
        cmocka_unit_test(setup_gives_both_sides_the_values_of_the_narrower_type),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
