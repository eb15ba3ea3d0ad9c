/* What the two builds' PTX holds, and where their errors point. */
#include <sys/stat.h>

#include "gpu/symbols.h"
#include "tests/gpu/bench.h"

static void assert_has(const char *ptx, const char *text)
{
    if (!strstr(ptx, text))
        fail_msg("the PTX lacks %s", text);
}

static void assert_lacks(const char *ptx, const char *text)
{
    if (strstr(ptx, text))
        fail_msg("the PTX has %s", text);
}

static const char private_names[] =
    "static __device__ float total;\n"
    "namespace { __constant__ float table[2] = {0.5f, 0.25f}; }\n"
    "namespace { template <int N> __global__ void fill(float *y) { y[N] = table[N] + total; } }\n"
    "static __global__ void erf(float *y, int k) {\n"
    "    volatile float deep[100]; deep[k] = expf(y[0]) + __sinf(y[1]); total = deep[1]; }\n";

TEST(the_two_builds_name_private_kernels_and_variables_alike)
{
    put_text(*state, "port.cu", private_names);
    struct bench *bench = open_case(
        *state, FOUR_FLOATS
        "params: {which: 1}\nport:\n  source: port.cu\n  flags: --use_fast_math -DT=float\n"
        "  run: fill<which><<<1, 1>>>(y); erf<<<1, 1>>>(y, 1);\n");
    struct ug_lifted analysis = analysed(bench, UG_PORT), shipping;
    assert_done(bench,
                ug_lift_shipping(bench->arena, &bench->builds[UG_PORT], &shipping, &bench->err));
    const char *names[] = {".entry _ZN12_GLOBAL__N_14fillILi1EEEvPf(", ".entry _Z3erfPfi(",
                           " total;", " _ZN12_GLOBAL__N_15tableE[8]"};
    for (size_t k = 0; k < UG_COUNT(names); k++) {
        assert_has(analysis.ptx, names[k]);
        assert_has(shipping.ptx, names[k]);
    }
    assert_has(analysis.ptx, "__ulp_expf");
    assert_has(analysis.ptx, "__ulp___sinf");
    assert_has(shipping.ptx, "ex2.approx.ftz.f32");
    assert_true(analysis.fast_math);
    assert_int_equal(analysis.user_files.count, 2);

    uint32_t frame = 0;
    UG_EACH (function, shipping.resources)
        frame += strcmp(function->function, "_Z3erfPfi") == 0 && function->registers
                     ? function->frame_bytes
                     : 0;
    assert_int_equal(frame, 400);
}

/* A third is 0f3EAAAAAB, or 1051372203 where it is stored as an integer, or bytes 171, 170. */
TEST(no_way_of_writing_a_third_is_folded)
{
    struct bench *bench =
        open_original(*state, "thirds.cpp",
                      "#define N 3\n"
                      "const float a = 1.0f / 3, table[] = {a, 1.f / 3};\n"
                      "namespace inner { constexpr float one = 1.0f, b = one / N; }\n"
                      "struct C { static constexpr float c = 1.0f / 3; float d = 1.0f / 3; };\n"
                      "template <class T> constexpr T e = T(1) / T(3);\n"
                      "constexpr float part(int n) { return float(1) / n; }\n"
                      "void f(float *y, float g = 1.0f / 3) {\n"
                      "    const float h = (float)1 / N, i = part(3), p = 1, q = 3;\n"
                      "    constexpr float j = 1.0f / 3;\n"
                      "    static const float k[] = {1.0f / 3, 0};\n"
                      "    y[0] = a; y[1] = table[1]; y[2] = inner::b; y[3] = C::c; y[4] = C().d; "
                      "y[5] = e<float>;\n"
                      "    y[6] = g; y[7] = h; y[8] = i; y[9] = j; y[10] = k[0]; y[11] = p / q;\n"
                      "}\n",
                      "f(y); y[0] = 1.0f / 3;");
    struct ug_lifted lifted = analysed(bench, UG_ORIGINAL);
    assert_has(lifted.ptx, "div.rn.f32");
    assert_lacks(lifted.ptx, "0f3EAAAAAB");
    assert_lacks(lifted.ptx, "1051372203");
    assert_lacks(lifted.ptx, "171, 170, 170, 62");
    assert_int_equal(lifted.warnings.count, 0);
}

TEST(a_constant_that_must_stay_constant_gets_a_warning)
{
    struct bench *bench = open_original(*state, "needed.cpp",
                                        "template <int N> int number() { return N; }\n"
                                        "constexpr double step = 1.0 / 3;\n"
                                        "void f(float *y) { y[0] = number<int(step * 10)>(); }\n",
                                        "f(y);");
    struct ug_lifted lifted = analysed(bench, UG_ORIGINAL);
    assert_int_equal(lifted.warnings.count, 1);
    assert_place(lifted.warnings.items[0].place, "needed.cpp", 2);
}

TEST(literals_keep_their_text_and_line)
{
    struct bench *bench = open_original(*state, "literals.c",
                                        "#define RATE 0.10f\nvoid f(float *y) {\n  *y = RATE; "
                                        "}\nfloat unused(void) { return 9; }\n",
                                        "f(y + 2);");
    struct ug_lifted lifted = analysed(bench, UG_ORIGINAL);
    assert_int_equal(lifted.literals.count, 2);
    assert_string_equal(lifted.literals.items[0].text, "0.10f");
    assert_place(lifted.literals.items[0].place, "literals.c", 3);
    assert_string_equal(lifted.literals.items[1].text, "2");
    assert_place(lifted.literals.items[1].place, "case.yaml", 9);
}

TEST(only_a_variable_that_is_reached_counts_as_state)
{
    const char *source =
        "int calls;\nvoid counted(void) { calls++; }\nint plain(void) { return *\"a\"; }\n";
    struct bench *bench = open_original(*state, "state.c", source, "counted();");
    assert_true(ug_uses_static_variables(bench->arena, analysed(bench, UG_ORIGINAL).ptx));
    bench = open_original(*state, "state.c", source, "plain();");
    assert_false(ug_uses_static_variables(bench->arena, analysed(bench, UG_ORIGINAL).ptx));
}

TEST(a_param_is_compiled_in_only_where_a_constant_is_needed)
{
    const char *ptx[2];
    put_text(*state, "sized.cpp", "template <int N> void f(float *y, int n) { y[n] = N; }");
    for (int k = 0; k < 2; k++) {
        const char *yaml =
            ug_format(&((struct folder *)*state)->arena,
                      FOUR_FLOATS "params: {n: %d, tile: 7}\nsource: sized.cpp\nport: {run: ;}\n"
                                  "original:\n  run: const int twice = 2 * tile; f<twice>(y, n);\n",
                      k);
        ptx[k] = analysed(open_case(*state, yaml), UG_ORIGINAL).ptx;
    }
    assert_has(ptx[0], "_Z1fILi14EEvPfi");
    assert_string_equal(ptx[0], ptx[1]);
}

static void assert_refused(struct bench *bench, enum ug_side side, const char *file, int line,
                           const char *words)
{
    struct ug_lifted lifted;
    assert_false(ug_lift_analysis(bench->arena, &bench->builds[side], &lifted, &bench->err));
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
    struct ug_lifted builds[] = {analysed(bench, UG_PORT), {""}};
    assert_done(bench,
                ug_lift_shipping(bench->arena, &bench->builds[UG_PORT], &builds[1], &bench->err));
    for (size_t k = 0; k < UG_COUNT(builds); k++)
        assert_true(ug_strings_have(
            (struct ug_strings){builds[k].user_files.items, builds[k].user_files.count}, header));
    put_text(&inner, "include/kernel.h", "\nmistake;\n");
    assert_refused(bench, UG_PORT, "kernel.h", 2, "");
    assert_string_equal(bench->err.file, header);
    ug_arena_adopt(&outer->arena, &inner.arena);
}

TEST(a_source_with_crlf_a_bom_and_an_odd_name_lifts)
{
    struct bench *bench =
        open_original(*state, "my caf\xc3\xa9 $x.c",
                      "\xef\xbb\xbfvoid f(float *y)\r\n{\r\n  *y = 0.5f;\r\n}\r\n", "f(y);");
    struct ug_lifted lifted = analysed(bench, UG_ORIGINAL);
    assert_place(lifted.literals.items[0].place, "my caf\xc3\xa9 $x.c", 3);
    bool is_listed = false;
    UG_EACH (path, lifted.user_files)
        is_listed |= strcmp(*path, lifted.literals.items[0].place.file) == 0;
    assert_true(is_listed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_two_builds_name_private_kernels_and_variables_alike),
        cmocka_unit_test(no_way_of_writing_a_third_is_folded),
        cmocka_unit_test(a_constant_that_must_stay_constant_gets_a_warning),
        cmocka_unit_test(literals_keep_their_text_and_line),
        cmocka_unit_test(only_a_variable_that_is_reached_counts_as_state),
        cmocka_unit_test(a_param_is_compiled_in_only_where_a_constant_is_needed),
        cmocka_unit_test(a_mistake_in_the_source_is_reported_at_its_line),
        cmocka_unit_test(a_mistake_in_the_run_block_is_reported_at_its_line_of_the_case),
        cmocka_unit_test(a_case_may_lie_in_a_folder_with_quotes_in_its_name),
        cmocka_unit_test(a_source_with_crlf_a_bom_and_an_odd_name_lifts),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
