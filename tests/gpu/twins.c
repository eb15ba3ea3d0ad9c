/* What the twin of a case's side is made of, and where its errors point. */
#include <sys/stat.h>

#include "gpu/twin/state.h"
#include "tests/gpu/bench.h"

static bool has_literal(struct ug_unit unit, const char *text, const char *file, int line)
{
    UG_EACH (literal, unit.analysis.literals)
        if (strcmp(literal->text, text) == 0 && literal->place.line == line &&
            strcmp(basename(literal->place.file), file) == 0)
            return true;
    return false;
}

TEST(literals_keep_their_text_and_line)
{
    struct ug_unit unit = unit_of(
        open_original(*state, "literals.c",
                      "#define RATE 0.10f\nvoid f(float *y) {\n  *y = RATE; }\n", "f(y + 2);"),
        UG_ORIGINAL);
    assert_true(has_literal(unit, "0.10f", "literals.c", 3));
    assert_true(has_literal(unit, "2", "case.yaml", 9));
}

static bool keeps_state(struct bench *bench, enum ug_side side)
{
    assert_done(bench, build_twin(bench, side));
    return ug_keeps_state(bench->arena, &bench->twin, bench->units);
}

TEST(only_a_variable_that_is_reached_counts_as_state)
{
    const char *source = "int calls;\nvoid counted(float *y) { *y = calls++; }\n"
                         "void own(float *y) { static int turns; *y = turns++; }\n"
                         "void plain(float *y) { *y = *\"a\"; }\n";
    assert_true(keeps_state(open_original(*state, "state.c", source, "counted(y);"), UG_ORIGINAL));
    assert_true(keeps_state(open_original(*state, "state.c", source, "own(y);"), UG_ORIGINAL));
    assert_false(keeps_state(open_original(*state, "state.c", source, "plain(y);"), UG_ORIGINAL));
}

TEST(a_kernel_keeps_state_only_in_a_static_variable)
{
    for (int is_static = 0; is_static <= 1; is_static++) {
        put_text(*state, "port.cu",
                 is_static
                     ? "__global__ void k(float *y) { static int turns; *y = turns++; }\n"
                     : "#include <iostream>\n__global__ void k(float *y) { *y = sinf(*y); }\n");
        struct bench *bench =
            open_case(*state, FOUR_FLOATS "port: {source: port.cu, run: \"k<<<1, 1>>>(y);\"}\n");
        assert_int_equal(keeps_state(bench, UG_PORT), is_static);
    }
}

TEST(a_param_is_compiled_in_only_where_a_constant_is_needed)
{
    static const int params[][2] = {{0, 7}, {1, 7}, {1, 8}};
    const char *programs[UG_COUNT(params)];
    put_text(*state, "sized.cpp", "template <int N> void f(float *y, int n) { y[n] = N; }");
    for (size_t k = 0; k < UG_COUNT(params); k++) {
        struct bench *bench = open_case(
            *state,
            ug_format(&((struct folder *)*state)->arena,
                      FOUR_FLOATS "params: {n: %d, tile: %d}\nsource: sized.cpp\nport: {run: ;}\n"
                                  "original:\n  run: const int twice = 2 * tile; f<twice>(y, n);\n",
                      params[k][0], params[k][1]));
        assert_done(bench, build_twin(bench, UG_ORIGINAL));
        programs[k] = bench->twin.program;
    }
    assert_string_equal(programs[0], programs[1]);
    assert_string_not_equal(programs[1], programs[2]);
}

static void assert_refused(struct bench *bench, enum ug_side side, const char *file, int line,
                           const char *words)
{
    assert_false(build_twin(bench, side));
    assert_int_equal(bench->err.cause, UG_CAUSE_COMPILE);
    assert_place(ug_error_place(&bench->err), file, line);
    assert_says(&bench->err, words);
}

TEST(a_mistake_in_the_source_is_reported_at_its_line)
{
    assert_refused(
        open_original(*state, "typo.c", "void f(float *y) {\n  y[0] = nothing;\n}\n", "f(y);"),
        UG_ORIGINAL, "typo.c", 2, "nothing");
    assert_refused(open_original(*state, "header.c", "\n#include \"lost.h\"\n", ";"), UG_ORIGINAL,
                   "header.c", 2, "-I");
}

TEST(a_mistake_in_the_run_block_is_reported_at_its_line_of_the_case)
{
    put_text(*state, "port.cu", "__global__ void fill(float *y) { *y = 1; }\n");
    struct bench *bench = open_case(
        *state, FOUR_FLOATS
        "port:\n  source: port.cu\n  run: |\n    fill<<<1, 1>>>(y);\n    fil<<<1, 1>>>(y);\n");
    assert_refused(bench, UG_PORT, "case.yaml", 9, "\"fil\" is undefined");
    assert_refused(open_original(*state, "empty.c", "", "for (;;) {"), UG_ORIGINAL, "case.yaml", 9,
                   "brackets");
}

TEST(a_case_may_lie_in_a_folder_with_quotes_in_its_name)
{
    struct folder *outer = *state, inner = {.path = (char *)path_in(outer, "a<b>&\"q'$(x)")};
    assert_int_equal(mkdir(inner.path, 0700) + mkdir(path_in(&inner, "include"), 0700), 0);
    put_text(&inner, "port.cu", "#include <kernel.h>\n");
    const char *header =
        put_text(&inner, "include/kernel.h", "__global__ void fill(float *y) { *y = 1; }\n");
    struct bench *bench =
        open_case(&inner, FOUR_FLOATS
                  "port: {source: port.cu, flags: -Iinclude, run: \"fill<<<1, 1>>>(y);\"}\n");
    struct ug_lifted analysis = unit_of(bench, UG_PORT).analysis;
    assert_true(ug_strings_have(
        (struct ug_strings){analysis.user_files.items, analysis.user_files.count}, header));
    put_text(&inner, "include/kernel.h", "\nmistake;\n");
    assert_refused(bench, UG_PORT, "kernel.h", 2, "");
    assert_string_equal(bench->err.file, header);
    ug_arena_adopt(&outer->arena, &inner.arena);
}

TEST(a_source_with_crlf_a_bom_and_an_odd_name_builds)
{
    struct bench *bench =
        open_original(*state, "my caf\xc3\xa9 $x.c",
                      "\xef\xbb\xbfvoid f(float *y)\r\n{\r\n  *y = 0.5f;\r\n}\r\n", "f(y);");
    assert_true(has_literal(unit_of(bench, UG_ORIGINAL), "0.5f", "my caf\xc3\xa9 $x.c", 3));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_keeps_state_only_in_a_static_variable),
        cmocka_unit_test(literals_keep_their_text_and_line),
        cmocka_unit_test(only_a_variable_that_is_reached_counts_as_state),
        cmocka_unit_test(a_param_is_compiled_in_only_where_a_constant_is_needed),
        cmocka_unit_test(a_mistake_in_the_source_is_reported_at_its_line),
        cmocka_unit_test(a_mistake_in_the_run_block_is_reported_at_its_line_of_the_case),
        cmocka_unit_test(a_case_may_lie_in_a_folder_with_quotes_in_its_name),
        cmocka_unit_test(a_source_with_crlf_a_bom_and_an_odd_name_builds),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
