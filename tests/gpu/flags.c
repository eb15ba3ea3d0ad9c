/* The user's flags mean to every build what they mean to nvcc. */
#include <sys/stat.h>
#include <unistd.h>

#include "gpu/choices.h"
#include "gpu/process.h"
#include "tests/gpu/bench.h"

/* Stops the compiler early, at a missing header whose name holds the macros that device code sees.
 */
static const char probe[] =
    "#if __has_include(<which.h>)\n#include <which.h>\n#endif\n"
    "#define QUOTE(...) #__VA_ARGS__\n#define TEXT(...) QUOTE(__VA_ARGS__)\n"
    "#if __CUDA_ARCH__ >= 800\n"
    "#include TEXT(seen:A:B:C:_D:WHICH:FORCED:__cplusplus:__CUDA_ARCH__:__CUDA_ARCH_LIST__:\\\n"
    "__CUDA_ARCH_FEAT_SM90_ALL:__CUDACC_RDC__:__CUDACC_DEBUG__:__CUDACC_RELAXED_CONSTEXPR__:\\\n"
    "__CUDACC_EXTENDED_LAMBDA__:CUDA_API_PER_THREAD_DEFAULT_STREAM:__OPTIMIZE__:_OPENMP:end)\n"
    "#endif\n";

/* `flags` is on line 6. */
static struct bench *open_port(struct folder *folder, const char *source, const char *flags,
                               const char *run)
{
    put_text(folder, "port.cu", source);
    return open_case(folder,
                     ug_format(&folder->arena,
                               FOUR_FLOATS "source: port.cu\nflags: %s\nport: {run: '%s'}\n", flags,
                               run));
}

static const char *seen_in(struct ug_arena *arena, const char *message)
{
    const char *start = strstr(message, "error: seen:"), *end;
    start = start ? start + strlen("error: ") : message;
    if (!ug_starts_with(start, "seen:") || !(end = strstr(start, ":end"))) {
        fail_msg("the probe was not reached: %s", message);
        return "";
    }
    return ug_strndup(arena, start, (size_t)(end - start));
}

static const char *seen_by_nvcc(struct bench *bench)
{
    const struct ug_code *code = &bench->loaded.code[UG_PORT];
    struct ug_process nvcc = {.folder = code->root};
    UG_ADD(bench->arena, &nvcc.arguments, bench->tools.nvcc, "-fatbin", "port.cu");
    UG_EACH (flag, code->flags)
        UG_ADD(bench->arena, &nvcc.arguments, *flag);
    assert_done(bench, ug_process_run(bench->arena, &nvcc, (struct ug_deadline){0}, &bench->err));
    return seen_in(bench->arena, nvcc.output);
}

TEST(device_code_sees_the_macros_that_it_sees_under_nvcc)
{
    static const struct {
        const char *flags, *prepended, *appended;
        bool on_gpu; /* slow, since the host's pass comes first */
    } rows[] = {
        {"-arch sm_80 -DA,B=2 --define-macro=C=3,_D --undefine-macro C -std c++14", .on_gpu = true},
        {"-arch=sm_90 -UA -DA -Xcompiler -DB=1,-DC=1,-fopenmp,-Ifar -DC=2 -Inear -O3 -dc"},
        {"--options-file outer --pre-include=forced.h -isystem near -I far -G --std=c++20"},
        {"-DB=2 -DC=2 -Werror all-warnings --diag-warn 177", "-DA=1 -DB=1 -arch=sm_86", "-DC=3"},
        {"-gencode arch=compute_90a,code=sm_90a --generate-code=arch=compute_75,code=[compute_75] "
         "-forward-unknown-to-host-compiler -Wall -fopenmp -MD -MT a.o -MF a.d -x cu "
         "--expt-relaxed-constexpr --extended-lambda --default-stream per-thread"},
        {"-arch=sm_90 '-D_D=a\\,b ; c' \"-DA='x'\" -Xcompiler '\"-DB=1, 2\"' -Xcompiler @host"},
    };
    struct folder *folder = *state;
    mkdir(path_in(folder, "near"), 0700);
    mkdir(path_in(folder, "far"), 0700);
    put_text(folder, "near/which.h", "#define WHICH near\n");
    put_text(folder, "far/which.h", "#define WHICH far\n");
    put_text(folder, "far/forced.h", "#if A == 7\n#define FORCED yes\n#endif\n");
    put_text(folder, "outer", "-DA=7\r\n-optf inner\r\n");
    put_text(folder, "inner", "-DB=\"x y\" --gpu-architecture compute_89");
    put_text(folder, "host", "-D 'C=of the host'");
    for (size_t k = 0; k < UG_COUNT(rows); k++) {
        setenv("NVCC_PREPEND_FLAGS", rows[k].prepended ? rows[k].prepended : "", 1);
        setenv("NVCC_APPEND_FLAGS", rows[k].appended ? rows[k].appended : "", 1);
        struct bench *bench = open_port(folder, probe, rows[k].flags, ";");
        const struct ug_build *build = &bench->builds[UG_PORT];
        const char *wanted = seen_by_nvcc(bench);
        assert_false(build_twin(bench, UG_PORT));
        assert_string_equal(seen_in(bench->arena, bench->err.message), wanted);
        if (!rows[k].on_gpu)
            continue;
        assert_false(ug_native_prepare(bench->arena, build, &(struct ug_device){.arch = "sm_90"},
                                       &bench->err));
        assert_string_equal(seen_in(bench->arena, bench->err.message), wanted);
    }
}

static struct ug_choices choices_of(struct bench *bench)
{
    struct ug_choices choices = {0};
    assert_done(bench, ug_read_choices(bench->arena, &bench->builds[UG_PORT], false, &choices,
                                       &bench->err));
    return choices;
}

#define FOR(source, code) " -gencode arch=compute_" #source ",code=" #code

TEST(the_target_is_the_code_that_the_device_would_load)
{
    static const char *const rows[][2] = {
        {FOR(90, sm_90) FOR(75, sm_75), "90"},
        {FOR(75, sm_75) FOR(90, sm_90) FOR(100, sm_100), "90"},
        {FOR(75, compute_75) FOR(80, sm_80), "75"},
        {FOR(80, sm_90) FOR(89, compute_89), "80"},
        {FOR(80, sm_80) FOR(86, sm_86) FOR(100, sm_100), "86"}, /* none runs: the nearest */
        {FOR(80, sm_80) FOR(86, sm_86) FOR(90, sm_90) "\narch: sm_89", "86"},
        {"-arch=compute_80 -code=sm_80,sm_90", "80"},
        {"-arch=sm_90a", "90a"},
        {"-arch=sm_100", "100"},
        {"-arch=all", "90"},
        {"-arch all-major\narch: sm_86", "80"},
        {"-arch native\narch: sm_86", "86"},
        {"-O3", "90"},
    };
    for (size_t k = 0; k < UG_COUNT(rows); k++)
        assert_string_equal(choices_of(open_port(*state, "", rows[k][0], ";")).target.source,
                            rows[k][1]);
}

TEST(the_answer_is_kept_until_an_options_file_changes)
{
    put_text(*state, "first", "--options-file=second");
    put_text(*state, "second", "-fmad=false");
    struct bench *bench = open_port(*state, "", "-optf first", ";");
    assert_true(choices_of(bench).no_contraction);
    const char *nvcc = bench->tools.nvcc;
    bench->tools.nvcc = "/absent";
    assert_true(choices_of(bench).no_contraction);
    bench->tools.nvcc = nvcc;
    put_text(*state, "second", "-fmad=true");
    assert_false(choices_of(bench).no_contraction);
}

TEST(what_nvcc_refuses_is_an_error_in_its_words_on_the_line_of_the_flags)
{
    static const char *const rows[][2] = {
        {"-Wall --bogus", "Unknown option '--bogus'"},
        {"-Werror everything", "Value 'everything' is not defined for option 'Werror'"},
        {"-arch=sm_11", "'sm_11'"},
        {"-optf absent", "Could not open options file 'absent'"},
        {"-Xcompiler --bogus", "unrecognized command-line option '--bogus'"},
        {"--version", "compiles no device code"},
    };
    for (size_t k = 0; k < UG_COUNT(rows); k++) {
        struct bench *bench = open_port(*state, "", rows[k][0], ";");
        assert_false(build_twin(bench, UG_PORT));
        assert_says(&bench->err, rows[k][1]);
        assert_place(ug_error_place(&bench->err), "case.yaml", 6);
    }
}

/* The driver has unused variables, and the forced header a literal that the analysis build hides.
 */
TEST(rounding_options_arrive_and_neither_warnings_nor_a_shell_interfere)
{
    struct folder *folder = *state;
    put_text(folder, "tenth.h", "__device__ inline float tenth(float v) { return v * 0.1f; }\n");
    struct bench *bench = open_port(
        folder, "__global__ void k(float *y) { y[0] = tenth(y[1]) / sqrtf(y[2]); }\n",
        "--use_fast_math --ftz false -prec-sqrt=true -Xptxas --fmad=false -Werror all-warnings "
        "--diag-error 177 --diag-suppress 550,20011 -std=c++14 -O2 -include tenth.h '-D_A=$(touch "
        "ran)' '-I`touch ran`'",
        "k<<<1, 1>>>(y);");
    struct ug_unit unit = unit_of(bench, UG_PORT);
    struct ug_lifted shipping = unit.shipping;
    assert_true(shipping.ptx && strstr(shipping.ptx, "div.approx.f32") &&
                strstr(shipping.ptx, "sqrt.rn.f32"));
    assert_true(shipping.fast_math && shipping.no_contraction);
    bool has_literal = false;
    UG_EACH (literal, unit.analysis.literals)
        has_literal |= strcmp(literal->text, "0.1f") == 0;
    assert_true(has_literal);
    assert_int_not_equal(access(path_in(folder, "ran"), F_OK), 0);
}

TEST(an_original_in_c_takes_the_flags_of_gcc_and_those_that_it_shares_with_the_port)
{
    struct folder *folder = *state;
    put_text(folder, "a.c",
             "void f(float *y) { float v[4] = {LIST, SUM(A, B)}; "
             "for (int i = 0; i < 4; i++) y[i] = v[i]; }\n");
    static const char *const cases[] = {
        "flags: -DA=1,B=3 -DLIST=1,2,3 -DSUM(a,b)=a+b --use_fast_math -arch=sm_80 -c -o a.o\n"
        "original: {run: f(y);}\n",
        "original:\n  run: f(y);\n  flags: -std=c99 -Ofast -Wall -Werror -iquote . -DLIST=A,C,B "
        "-Wp,-DA=1,-DB=3 -Xcompiler -DC=2 -D 'SUM(a,b)=a+b' -Wl,-z,now -lm\n"};
    for (size_t k = 0; k < UG_COUNT(cases); k++) {
        struct bench *bench =
            open_case(folder, ug_format(&folder->arena,
                                        FOUR_FLOATS "source: a.c\nport: {run: ;}\n%s", cases[k]));
        assert_values(run_original(bench, 1).outputs, 1, 2, 3, 4);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_target_is_the_code_that_the_device_would_load),
        cmocka_unit_test(the_answer_is_kept_until_an_options_file_changes),
        cmocka_unit_test(what_nvcc_refuses_is_an_error_in_its_words_on_the_line_of_the_flags),
        cmocka_unit_test(rounding_options_arrive_and_neither_warnings_nor_a_shell_interfere),
        cmocka_unit_test(
            an_original_in_c_takes_the_flags_of_gcc_and_those_that_it_shares_with_the_port),
        cmocka_unit_test(device_code_sees_the_macros_that_it_sees_under_nvcc),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
