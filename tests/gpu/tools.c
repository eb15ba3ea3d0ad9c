/* Child processes, the toolchain and the cache. */
#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gpu/cache.h"
#include "tests/gpu/bench.h"

static struct ug_process run_script(struct folder *folder, const char *script, const char *argument,
                                    struct ug_deadline deadline)
{
    struct ug_process process = {0};
    struct ug_error err;
    UG_ADD(&folder->arena, &process.arguments, "/bin/sh", "-c", script, "sh", argument);
    assert_true(ug_process_run(&folder->arena, &process, deadline, &err));
    return process;
}

TEST(an_argument_reaches_the_child_as_it_is)
{
    struct ug_process process =
        run_script(*state, "printf %s \"$1\" >&2; exit 3", "$(a) 'b' ; *", (struct ug_deadline){0});
    assert_string_equal(process.output, "$(a) 'b' ; *");
    assert_int_equal(process.status, 3);
}

TEST(a_child_is_killed_at_the_deadline)
{
    struct ug_process process =
        run_script(*state, "sleep 1000", "", (struct ug_deadline){ug_now()});
    assert_true(process.timed_out);
    assert_int_equal(process.signal, SIGKILL);
}

/* The pipe reaches its end only when every process that inherited it is gone. */
TEST(what_a_child_leaves_running_is_killed)
{
    struct folder *folder = *state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    struct ug_process process = run_script(folder, "sleep 1000 &", "", (struct ug_deadline){0});
    assert_true(ug_process_succeeded(&process));
    close(ends[1]);
    char byte;
    assert_int_equal(read(ends[0], &byte, 1), 0);
    close(ends[0]);
}

TEST(a_wrong_choice_of_nvcc_is_named)
{
    struct folder *folder = *state;
    struct ug_toolchain tools;
    struct ug_error err;
    const char *before = getenv("ULPGATE_NVCC");
    before = ug_strdup(&folder->arena, before ? before : "");
    setenv("ULPGATE_NVCC", path_in(folder, "absent"), 1);
    bool found = ug_toolchain_find(&folder->arena, &tools, &err);
    setenv("ULPGATE_NVCC", before, 1);
    assert_false(found);
    assert_says(&err, "absent");
}

static const char fills_from_header[] =
    "#include <scale.h>\nvoid f(float *y) { for (int i = 0; i < 4; i++) y[i] = SCALE * EXTRA; }\n";

static double first_value(struct folder *folder, const char *flags)
{
    struct bench *bench =
        open_case(folder, ug_format(&folder->arena,
                                    FOUR_FLOATS "source: a.c\nflags: -Inear -Ifar %s\n"
                                                "port: {run: ;}\noriginal: {run: f(y);}\n",
                                    flags));
    return ug_array_at(run_original(bench, 1).outputs, 0);
}

TEST(the_cache_notices_a_changed_header_a_new_header_and_a_changed_flag)
{
    struct folder *folder = *state;
    mkdir(path_in(folder, "near"), 0700);
    mkdir(path_in(folder, "far"), 0700);
    put_text(folder, "a.c", fills_from_header);
    put_text(folder, "far/scale.h", "#define SCALE 2\n");
    assert_true(first_value(folder, "-DEXTRA=1") == 2);
    put_text(folder, "far/scale.h", "#define SCALE 3\n");
    assert_true(first_value(folder, "-DEXTRA=1") == 3);
    put_text(folder, "near/scale.h", "#define SCALE 5\n");
    assert_true(first_value(folder, "-DEXTRA=1") == 5);
    assert_true(first_value(folder, "-DEXTRA=2") == 10);
}

/* Each source has a fallback of 1, and the file that comes and goes makes it 2. */
TEST(the_cache_notices_a_header_that_appears_or_vanishes_wherever_it_was_sought)
{
    static const char *const rows[][3] = {
        {"#if __has_include(\"new.h\")\n#define SCALE 2\n#endif\n", "new.h", ""},
        {"#define NAME <a/b/new.h>\n#if __has_include(NAME)\n#include NAME\n#endif\n",
         "far/a/b/new.h", ""},
        {"#if __has_include(_NAME)\n#include _NAME\n#endif\n", "near/named", "-D_NAME=<named>"},
        {"#include <a/b/old.h>\n", "near/a/b/old.h", ""},
        {"#include <a/beside.h>\n", "far/a/next.h", ""},
        {"#include <a/b/old.h>\n#if __has_include(<set.h>)\n#include <set.h>\n#endif\n",
         "variable/set.h", ""},
        {"#define Q(x) #x\n#define NAME(x) Q(a/with_##x.h)\n#if __has_include(NAME(mpi))\n"
         "#define SCALE 2\n#endif\n",
         "far/a/with_mpi.h", ""},
        {"", "next.h", "-include next.h"},
    };
    struct folder *folder = *state;
    struct ug_error err;
    assert_true(ug_make_folders(path_in(folder, "near/a/b"), &err) &&
                ug_make_folders(path_in(folder, "far/a/b"), &err) &&
                ug_make_folders(path_in(folder, "variable"), &err));
    put_text(folder, "far/a/b/old.h", "");
    put_text(folder, "far/a/beside.h", "#include \"next.h\"\n");
    put_text(folder, "far/next.h", "");
    setenv("CPATH", "variable", 1);
    for (size_t k = 0; k < UG_COUNT(rows); k++) {
        put_text(folder, "a.c",
                 ug_format(&folder->arena,
                           "%s#ifndef SCALE\n#define SCALE 1\n#endif\n"
                           "void f(float *y) { y[0] = SCALE; }\n",
                           rows[k][0]));
        assert_true(first_value(folder, rows[k][2]) == 1);
        const char *header = put_text(folder, rows[k][1], "#define SCALE 2\n");
        assert_true(first_value(folder, rows[k][2]) == 2);
        unlink(header);
        assert_true(first_value(folder, rows[k][2]) == 1);
    }
    unsetenv("CPATH");
}

TEST(a_cached_result_needs_no_compiler_until_the_toolkit_changes)
{
    struct bench *bench = open_original(*state, "b.c", "void f(float *y) { y[0] = 1; }", "f(y);");
    assert_done(bench, build_twin(bench, UG_ORIGINAL));
    const char *first = bench->twin.program;
    bench->tools.nvcc = bench->tools.gxx = "/absent";
    assert_done(bench, build_twin(bench, UG_ORIGINAL));
    assert_string_equal(bench->twin.program, first);
    bench->tools.identity = "another toolkit";
    bench->tools.gcc = "/absent";
    assert_false(ug_native_prepare(bench->arena, &bench->builds[UG_ORIGINAL], NULL, &bench->err));
    assert_says(&bench->err, "cannot start /absent");
}

/* A case in the folder `name` inside `parent`. Its original fails an assert unless SCALE is 0. */
static struct bench *open_copy(struct folder *parent, const char *name, const char *flags,
                               const char *scale)
{
    struct folder copy = {.path = (char *)path_in(parent, name)};
    mkdir(copy.path, 0700);
    mkdir(path_in(&copy, "i"), 0700);
    put_text(&copy, "i/scale.h", scale);
    put_text(&copy, "c.c",
             "#include <assert.h>\n#include <scale.h>\nvoid f(void) {\n  assert(!SCALE);\n}\n");
    struct bench *bench = open_case(
        &copy,
        ug_format(&copy.arena,
                  FOUR_FLOATS "source: c.c\nflags: %s\nport: {run: ;}\noriginal: {run: f();}\n",
                  flags));
    bench->arena = &parent->arena;
    ug_arena_adopt(&parent->arena, &copy.arena);
    return bench;
}

TEST(a_copy_needs_no_compiler_and_is_named_by_its_own_crash)
{
    struct folder *folder = *state;
    run_original(open_copy(folder, "here", "-Ii", "#define SCALE 1\n"), 1);
    struct bench *copy = open_copy(folder, "the \"other\" place", "-Ii", "#define SCALE 1\n");
    copy->tools.gcc = copy->tools.gxx = "/absent";
    const char *source = copy->loaded.code[UG_ORIGINAL].files.items[0];
    assert_non_null(
        strstr(run_original(copy, 1).message, ug_format(&folder->arena, " %s:4: ", source)));
}

/* Under -isystem gcc gives the header's true name, where that is shorter than the one it got. */
TEST(a_copy_does_not_take_the_first_folders_header_for_its_own)
{
    const char *const flags[] = {
        "-isystem i/./././././././././././././././././././././././././././././.",
        ug_format(&((struct folder *)*state)->arena, "-I%s", path_in(*state, "one/i"))};
    for (size_t k = 0; k < UG_COUNT(flags); k++) {
        assert_int_equal(
            run_original(open_copy(*state, "one", flags[k], "#define SCALE 1\n"), 1).end,
            UG_NATIVE_CRASHED);
        assert_int_equal(
            run_original(open_copy(*state, "two", flags[k], "#define SCALE 0\n"), 1).end,
            k ? UG_NATIVE_CRASHED : UG_NATIVE_FINISHED);
    }
    open_copy(*state, "one", flags[1], "#define SCALE 0\n");
    assert_int_equal(run_original(open_copy(*state, "two", flags[1], "#define SCALE 1\n"), 1).end,
                     UG_NATIVE_FINISHED);
}

TEST(a_copy_misses_if_it_differs_in_a_file_that_no_compiler_lists)
{
    struct folder *folder = *state;
    const char *optional =
        "#if __has_include(\"off.h\")\n#define SCALE 0\n#else\n#define SCALE 1\n#endif\n";
    assert_int_equal(run_original(open_copy(folder, "bare", "-Ii", optional), 1).end,
                     UG_NATIVE_CRASHED);
    struct bench *copy = open_copy(folder, "off", "-Ii", optional);
    put_text(folder, "off/i/off.h", "");
    assert_int_equal(run_original(copy, 1).end, UG_NATIVE_FINISHED);
    for (int scale = 0; scale <= 1; scale++) {
        const char *name = scale ? "on" : "off";
        copy = open_copy(folder, name, "-Ii -Xcompiler @options", "");
        put_text(folder, ug_format(&folder->arena, "%s/options", name),
                 scale ? "-DSCALE=1" : "-DSCALE=0");
        assert_int_equal(run_original(copy, 1).end, scale ? UG_NATIVE_CRASHED : UG_NATIVE_FINISHED);
    }
}

static bool count_and_make(struct ug_workshop *shop, const void *context, struct ug_error *err)
{
    atomic_fetch_add((atomic_int *)context, 1);
    usleep(50000);
    return ug_save(shop->arena, shop->folder, "result", "whole", err);
}

static void *fetch_result(void *recipe)
{
    struct ug_arena arena = {0};
    struct ug_error err;
    const char *folder = ug_cached(&arena, recipe, &err);
    const char *text = folder ? ug_load(&arena, folder, "result", &err) : NULL;
    bool is_whole = text && strcmp(text, "whole") == 0;
    ug_arena_free(&arena);
    return is_whole ? recipe : NULL;
}

TEST(threads_that_want_one_result_make_it_once)
{
    struct folder *folder = *state;
    atomic_int made = 0;
    struct ug_toolchain tools = {.home = "/absent/", .identity = "", .cache = folder->path};
    struct ug_recipe recipe = {&tools, .make = count_and_make, .context = &made};
    pthread_t threads[6];
    for (size_t k = 0; k < UG_COUNT(threads); k++)
        assert_int_equal(pthread_create(&threads[k], NULL, fetch_result, &recipe), 0);
    for (size_t k = 0; k < UG_COUNT(threads); k++) {
        void *result;
        pthread_join(threads[k], &result);
        assert_non_null(result);
    }
    assert_int_equal(made, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_argument_reaches_the_child_as_it_is),
        cmocka_unit_test(a_child_is_killed_at_the_deadline),
        cmocka_unit_test(what_a_child_leaves_running_is_killed),
        cmocka_unit_test(a_wrong_choice_of_nvcc_is_named),
        cmocka_unit_test(the_cache_notices_a_changed_header_a_new_header_and_a_changed_flag),
        cmocka_unit_test(
            the_cache_notices_a_header_that_appears_or_vanishes_wherever_it_was_sought),
        cmocka_unit_test(a_cached_result_needs_no_compiler_until_the_toolkit_changes),
        cmocka_unit_test(a_copy_needs_no_compiler_and_is_named_by_its_own_crash),
        cmocka_unit_test(a_copy_does_not_take_the_first_folders_header_for_its_own),
        cmocka_unit_test(a_copy_misses_if_it_differs_in_a_file_that_no_compiler_lists),
        cmocka_unit_test(threads_that_want_one_result_make_it_once),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
