/* tests/reference/twins.c: each fast path of the executor gives what its plain twin does.
 *
 * With the argument `digests` it prints one for each run instead, for test_widths.py to compare. */
#include <stdlib.h>
#include <xxhash.h>

#include "tests/outcome.h"
#include "tests/ptx/side.h"
#include "tests/reference/data/kernels.h"

static const struct way {
    const char *name;
    struct ug_run_options options;
} ways[] = {
    {"checked", {.check = true}},
    {"shipping", {.shipping = true}},
    {"rounding up", {.shipping = true, .direction = UG_UP}},
    {"double", {UG_SYSTEM_DOUBLE}},
    {"MPFR", {UG_SYSTEM_MPFR}},
    {"noise", {UG_SYSTEM_NOISE}},
};

struct tried_side {
    struct ug_case loaded;
    const struct ug_program *program;
    const struct ug_job *job;
    bool is_port, may_race;
};

typedef void visitor(const struct tried_side *trial, const char *label,
                     struct ug_run_options options);
static int differences;

static void visit_ways(struct tried_side *trial, const char *name, visitor *visit)
{
    for (const struct way *way = ways; way < ways + UG_COUNT(ways); way++) {
        struct ug_run_options options = way->options;
        options.limits = trial->loaded.limits;
        options.precision = 127;
        options.shipping &= trial->is_port;
        visit(trial, ug_format(&trial->loaded.arena, "%s, %s", name, way->name), options);
    }
}

static void open_trial(struct tried_side *trial, const char *path, enum ug_side side,
                       struct ug_lifted builds[2])
{
    char absolute[4096];
    struct ug_error err;
    snprintf(absolute, sizeof absolute, "%s/%s", getenv("ULPGATE_SOURCE"), path);
    *trial = (struct tried_side){.job = &trial->loaded.jobs[side], side == UG_PORT};
    struct ug_lifted *shipping = trial->is_port ? &builds[1] : NULL;
    if (!lift_side(&trial->loaded, absolute, side, &builds[0], shipping, &err) ||
        !(trial->program = ug_program_load(&trial->loaded.arena, &builds[0], shipping, &err)))
        fail_msg("%s:%d: %s", err.file, err.line, err.message);
}

static void visit_all(visitor *visit)
{
#define NAME(name) #name,
    static const char *const kernels[] = {KERNELS(NAME)};
    static const char *const paths[] = {"tests/fidelity/programs/language",
                                        "tests/fidelity/programs/tensor",
                                        "cases/cub-scan",
                                        "cases/softmax",
                                        "cases/layer-norm-half",
                                        "cases/n-body",
                                        "cases/heat-step",
                                        "cases/faults/bits"};
    struct tried_side trial;
    struct ug_lifted builds[2];
    open_trial(&trial, "tests/reference/data/kernels.yaml", UG_PORT, builds);
    trial.loaded.limits.steps = 20000;
    trial.may_race = true;
    for (size_t which = 0; which < UG_COUNT(kernels); which++)
        for (int v = 0; v < (which == KERNEL_third_by_route ? 9 : 2); v++) {
            trial.job->params.items[0].bits = which;
            trial.job->params.items[3].bits = v;
            visit_ways(&trial, ug_format(&trial.loaded.arena, "%s(%d)", kernels[which], v), visit);
        }
    ug_arena_free(&trial.loaded.arena);
    for (size_t k = 0; k < UG_COUNT(paths) * UG_SIDE_COUNT; k++) {
        open_trial(&trial, paths[k / UG_SIDE_COUNT], k % UG_SIDE_COUNT, builds);
        visit_ways(&trial,
                   ug_format(&trial.loaded.arena, "%s (%s)", paths[k / UG_SIDE_COUNT],
                             trial.is_port ? "port" : "original"),
                   visit);
        ug_arena_free(&trial.loaded.arena);
    }
}

static void compare(const struct tried_side *trial, const char *label, const char *expected,
                    struct ug_run_options options)
{
    uint64_t steps;
    char *got = outcome(trial->program, trial->job, options, &steps);
    differences += differ(expected, got, label);
    free(got);
}

/* A warp's noise is drawn in another order than its lanes' would be, so it has no twin. */
static void compare_twins(const struct tried_side *trial, const char *label,
                          struct ug_run_options options)
{
    if (options.system == UG_SYSTEM_NOISE)
        return;
    uint64_t steps;
    char *expected = outcome(trial->program, trial->job, options, &steps);
    options.threads = 3;
    if (trial->is_port && !trial->may_race)
        compare(trial, label, expected, options);
    options.threads = 1;
    options.plain = true;
    compare(trial, label, expected, options);
    free(expected);
}

static void print_digest(const struct tried_side *trial, const char *label,
                         struct ug_run_options options)
{
    uint64_t steps;
    char *text = outcome(trial->program, trial->job, options, &steps);
    printf("%s: %016" PRIx64 " in %" PRIu64 " steps\n", label, XXH3_64bits(text, strlen(text)),
           steps);
    free(text);
}

TEST(plain_paths_and_more_threads_change_no_output_and_no_finding)
{
    visit_all(compare_twins);
    assert_int_equal(differences, 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_paths_and_more_threads_change_no_output_and_no_finding)};
    if (argc < 2 || strcmp(argv[1], "digests") != 0)
        return cmocka_run_group_tests(tests, NULL, NULL);
    visit_all(print_digest);
    return 0;
}
