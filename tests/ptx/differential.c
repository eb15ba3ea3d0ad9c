/* tests/ptx/differential.c: leaving out passes that only optimise changes no output and no finding.
 */
#include <stdlib.h>

#include "tests/outcome.h"
#include "tests/ptx/side.h"
#include "tests/reference/data/kernels.h"

enum { MAX_VARIANTS = 16 };

/* programs[0] has every pass. */
struct subject {
    struct ug_case loaded;
    struct ug_lifted lifted;
    struct ug_job *job;
    const struct ug_program *programs[MAX_VARIANTS];
    const char *left_out[MAX_VARIANTS];
    size_t count;
};

static void add_variant(struct subject *subject, const char *left_out)
{
    for (size_t k = 1; left_out && k < subject->count; k++)
        if (strcmp(subject->left_out[k], left_out) == 0)
            return;
    struct ug_error err;
    struct ug_load_options options = {.passes.leave_out = left_out};
    assert_true(subject->count < MAX_VARIANTS);
    subject->left_out[subject->count] = left_out;
    subject->programs[subject->count] =
        ug_program_load_with(&subject->loaded.arena, &subject->lifted, NULL, options, &err);
    assert_non_null(subject->programs[subject->count++]);
}

static void open_subject(struct subject *subject, const char *path, enum ug_side side)
{
    char absolute[4096];
    struct ug_error err;
    snprintf(absolute, sizeof absolute, "%s/%s", getenv("ULPGATE_SOURCE"), path);
    *subject = (struct subject){.job = &subject->loaded.jobs[side]};
    if (!lift_side(&subject->loaded, absolute, side, &subject->lifted, NULL, &err))
        fail_msg("%s:%d: %s", err.file, err.line, err.message);
    add_variant(subject, NULL);
    add_variant(subject, "all");
    for (const struct ug_pass_info *pass = ug_passes; pass->name; pass++)
        if (pass->only_optimises)
            add_variant(subject, pass->name);
}

/* MPFR is slow, so a large program may compare it only with all passes left out. */
static int count_differences(struct subject *subject, const char *name, bool is_large)
{
    int differences = 0;
    for (int in_mpfr = 0; in_mpfr < 2; in_mpfr++) {
        struct ug_run_options options = {in_mpfr ? UG_SYSTEM_MPFR : UG_SYSTEM_IEEE,
                                         subject->loaded.limits, .check = !in_mpfr,
                                         .precision = 127};
        uint64_t fewest, steps;
        char *with = outcome(subject->programs[0], subject->job, options, &fewest);
        for (size_t k = 1; k < (in_mpfr && is_large ? 2 : subject->count); k++) {
            char *without = outcome(subject->programs[k], subject->job, options, &steps);
            assert_true(!is_large || k > 1 || steps > fewest);
            differences += differ(with, without,
                                  ug_format(&subject->loaded.arena, "%s in %s, leaving out %s",
                                            name, in_mpfr ? "MPFR" : "IEEE", subject->left_out[k]));
            free(without);
        }
        free(with);
    }
    return differences;
}

TEST(kernels_with_and_without_faults)
{
#define NAME(name) #name,
    static const char *const names[] = {KERNELS(NAME)};
    struct subject subject;
    int differences = 0;
    open_subject(&subject, "tests/reference/data/kernels.yaml", UG_PORT);
    subject.loaded.limits.steps = 20000;
    for (size_t which = 0; which < UG_COUNT(names); which++)
        for (int v = 0; v < (which == KERNEL_third_by_route ? 9 : 2); v++) {
            subject.job->params.items[0].bits = which;
            subject.job->params.items[3].bits = v;
            differences += count_differences(
                &subject, ug_format(&subject.loaded.arena, "%s(%d)", names[which], v), false);
        }
    ug_arena_free(&subject.loaded.arena);
    assert_int_equal(differences, 0);
}

TEST(both_sides_of_whole_cases)
{
    static const char *const paths[] = {"tests/fidelity/programs/language",
                                        "tests/fidelity/programs/cooperative",
                                        "tests/fidelity/programs/tensor",
                                        "cases/cub-scan",
                                        "cases/softmax",
                                        "cases/layer-norm-half",
                                        "cases/n-body",
                                        "cases/heat-step",
                                        "cases/faults/bits"};
    int differences = 0;
    for (size_t k = 0; k < UG_COUNT(paths); k++)
        for (int side = 0; side < UG_SIDE_COUNT; side++) {
            struct subject subject;
            open_subject(&subject, paths[k], side);
            differences += count_differences(
                &subject,
                ug_format(&subject.loaded.arena, "%s (%s)", paths[k], side ? "original" : "port"),
                true);
            ug_arena_free(&subject.loaded.arena);
        }
    assert_int_equal(differences, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(kernels_with_and_without_faults),
                                       cmocka_unit_test(both_sides_of_whole_cases)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
