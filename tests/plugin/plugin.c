/* Programs of tests/plugin/data, built with the plugin and run with tests/plugin/guest.c. */
#include <sys/stat.h>

#include "gpu/plugin.h"
#include "gpu/process.h"
#include "tests/folder.h"

enum { SECONDS = 240 };

static struct ug_toolchain tools;

static const char *source(struct folder *folder, const char *name)
{
    return ug_format(&folder->arena, "%s/tests/plugin/%s", getenv("ULPGATE_SOURCE"), name);
}

static const char *output_of(struct folder *folder, struct ug_strings command, const char *setting)
{
    struct ug_error err;
    struct ug_process process = {command, .folder = folder->path};
    UG_ADD(&folder->arena, &process.settings, "LD_LIBRARY_PATH=.", setting);
    assert_true(
        ug_process_run(&folder->arena, &process, (struct ug_deadline){ug_now() + SECONDS}, &err));
    if (!ug_process_succeeded(&process))
        fail_msg("%s failed: %s", command.items[0], process.output);
    return process.output;
}

static const char *run(struct folder *folder, const char *program, const char *mode)
{
    struct ug_strings command = {0};
    UG_ADD(&folder->arena, &command, path_in(folder, program));
    return output_of(folder, command, ug_format(&folder->arena, "GUEST=%s", mode));
}

static bool ask_flags(struct folder *folder, const char *compiler, struct ug_strings *flags,
                      struct ug_error *err)
{
    return ug_plugin_flags(&folder->arena, &tools, compiler, "unit",
                           (struct ug_deadline){ug_now() + SECONDS}, flags, err);
}

/* Skips the test where the compiler or its plugin headers are missing. */
static struct ug_strings hook_flags(struct folder *folder, const char *compiler)
{
    struct ug_strings flags = {0};
    struct ug_error err = {0};
    if (!compiler || !ask_flags(folder, compiler, &flags, &err)) {
        if (compiler)
            assert_says(&err, "install the package");
        skip();
    }
    UG_ADD(&folder->arena, &flags, "-fchecking");
    return flags;
}

#define BUILD(folder, name, has_hooks, ...)                                                        \
    build(folder, name, has_hooks, (const char *[]){__VA_ARGS__, NULL})

static void build(struct folder *folder, const char *name, bool has_hooks, const char **words)
{
    struct ug_arena *arena = &folder->arena;
    const char *compiler = ug_program_find(arena, name);
    struct ug_strings command = {0};
    UG_ADD(arena, &command, compiler);
    ug_strings_add(arena, &command, words);
    if (has_hooks)
        ug_strings_join(arena, &command, hook_flags(folder, compiler));
    UG_ADD(arena, &command, "-L.", "-lm");
    assert_string_equal(output_of(folder, command, NULL), "");
}

static int set_up(void **state)
{
    struct ug_error err;
    if (make_folder(state) != 0)
        return -1;
    struct folder *folder = *state;
    if (!ug_toolchain_find(&folder->arena, &tools, &err))
        return -1;
    BUILD(folder, "gcc", false, "-D_GNU_SOURCE", "-I", getenv("ULPGATE_SOURCE"), "-shared", "-fPIC",
          "-o", "libguest.so", source(folder, "guest.c"));
    return 0;
}

TEST(wide_values_survive_c_whatever_the_users_flags)
{
    BUILD(*state, "gcc", true, "-shared", "-fPIC", "-o", "libpart.so",
          source(*state, "data/library.c"));
    BUILD(*state, "gcc", true, "-D_GNU_SOURCE", "-Ofast", "-flto", "-g", "-Wall", "-Werror",
          "-fvisibility=hidden", "-o", "c", source(*state, "data/language.c"), "-lpart", "-lguest",
          "-latomic");
    assert_string_equal(run(*state, "c", "wide"), "33 checks\n");
}

TEST(wide_values_survive_cpp)
{
    BUILD(*state, "g++", true, "-fopenmp", "-o", "cpp", source(*state, "data/language.cpp"),
          "-lguest");
    assert_string_equal(run(*state, "cpp", "wide"), "11 checks\n");
}

TEST(wide_values_survive_fortran_which_computes_what_it_did)
{
    const char *path = source(*state, "data/language.f90");
    BUILD(*state, "gfortran", true, "-o", "fortran", path, "-lguest");
    assert_string_equal(run(*state, "fortran", "wide"), "10 checks\n");
    BUILD(*state, "gfortran", false, "-o", "plain", path, "-lguest");
    assert_string_equal(run(*state, "fortran", "idle"), run(*state, "plain", "idle"));
}

TEST(sites_have_the_users_lines_and_calls_their_values)
{
    BUILD(*state, "g++", true, "-o", "sites", source(*state, "data/sites.cpp"), "-lguest");
    assert_string_equal(run(*state, "sites", "trace"),
                        "1000 sub\n1000 abs\n1000 gt\n"
                        "1001 lt\n"
                        "1002 ne\n"
                        "1003 convert\n1003 fprintf unused 0.3333333333 7\n"
                        "1004 fwrite unused floats:4 4 1\n"
                        "1005 fwrite unused floats:-1 4 0\n"
                        "1006 _ZNSi10_M_extractIfEERSiRT_ floats:4\n1006 _ZNSirsERi unused\n"
                        "1007 convert\n1007 _ZNSo9_M_insertIdEERSoT_ 0.3333333333\n"
                        "1007 _ZNSolsEi unused 3\n"
                        "parsed\nanswered\n");
}

TEST(nvccs_launches_have_their_lines_and_its_halves_wide_values)
{
    struct folder *folder = *state;
    struct ug_strings command = {0}, flags = hook_flags(folder, tools.gxx);
    UG_ADD(&folder->arena, &command, tools.nvcc, "-o", "launch", source(folder, "data/launch.cu"),
           "-L.", "-lguest", "-Xcompiler", UG_JOINED(&folder->arena, flags, ","));
    output_of(folder, command, NULL);
    const char *trace = run(folder, "launch", "trace");
    assert_true(
        ug_starts_with(trace, "1000 cudaMalloc unused 4\n1001 __cudaPushCallConfiguration"));
    assert_non_null(strstr(trace, "1001 __cudaPopCallConfiguration"));
    assert_non_null(strstr(trace, "LaunchKernel unused"));
    assert_string_equal(run(folder, "launch", "wide"), "2 checks\n");
}

static bool compile_command(struct ug_workshop *shop, const void *command, struct ug_error *err)
{
    return ug_compile_with_plugin(shop, *(const struct ug_strings *)command, err);
}

TEST(c_that_needs_its_constants_folded_still_compiles)
{
    struct folder *folder = *state;
    const char *path = put_text(folder, "folded.c",
                                "#include <math.h>\n"
                                "float cells[(int)(1 / 0.3)];\n"
                                "double root = sqrt(2.0);\n"
                                "int main(void) { return sizeof cells != 12 || root < 1.41; }\n");
    struct ug_strings command = {0};
    UG_ADD(&folder->arena, &command, tools.gcc, "-o", "folded", path, "-L.", "-lguest");
    ug_strings_join(&folder->arena, &command, hook_flags(folder, tools.gcc));
    struct ug_toolchain here = tools;
    here.cache = folder->path;
    struct ug_recipe recipe = {
        &here, {ug_now() + SECONDS}, folder->path, .make = compile_command, .context = &command};
    struct ug_error err;
    assert_non_null(ug_cached(&folder->arena, &recipe, &err));
    assert_string_equal(run(folder, "folded", "wide"), "");
}

static struct ug_error refusal(struct folder *folder, const char *name, const char *script)
{
    struct ug_strings flags = {0};
    struct ug_error err;
    const char *compiler =
        put_text(folder, name, ug_format(&folder->arena, "#!/bin/sh\n%s\n", script));
    assert_int_equal(chmod(compiler, 0700), 0);
    assert_false(ask_flags(folder, compiler, &flags, &err));
    assert_int_equal(flags.count, 0);
    return err;
}

TEST(a_compiler_that_cannot_take_the_plugin_is_told_why)
{
    struct ug_error err = refusal(*state, "other", "test $1 = -dumpversion && echo 17.0.6");
    assert_int_equal(err.cause, UG_CAUSE_UNSUPPORTED);
    assert_says(&err, "other is not gcc");
    err = refusal(*state, "old", "echo 9.4.0");
    assert_says(&err, "gcc 11 or later");
    err = refusal(*state, "bare", "echo 13");
    assert_int_equal(err.cause, UG_CAUSE_MACHINE);
    assert_says(&err, "install the package gcc-13-plugin-dev");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wide_values_survive_c_whatever_the_users_flags),
        cmocka_unit_test(wide_values_survive_cpp),
        cmocka_unit_test(wide_values_survive_fortran_which_computes_what_it_did),
        cmocka_unit_test(sites_have_the_users_lines_and_calls_their_values),
        cmocka_unit_test(nvccs_launches_have_their_lines_and_its_halves_wide_values),
        cmocka_unit_test(c_that_needs_its_constants_folded_still_compiles),
        cmocka_unit_test(a_compiler_that_cannot_take_the_plugin_is_told_why),
    };
    return cmocka_run_group_tests(tests, set_up, remove_folder);
}
