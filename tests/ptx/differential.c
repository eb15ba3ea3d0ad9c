/* tests/ptx/differential.c: leaving out passes that only optimise changes no output and no finding.
 */
#include <stdlib.h>

#include "tests/reference/scenarios.h"

enum { MAX_VARIANTS = 16 };

/* The first leaves out nothing. */
struct variants {
    const char *left_out[MAX_VARIANTS];
    const struct ug_program *programs[MAX_VARIANTS]; /* for kernels that are launched alone */
    size_t count;
};

static struct variants list_variants(void)
{
    struct variants variants = {{NULL, "all"}, .count = 2};
    for (const struct ug_pass_info *pass = ug_passes; pass->name; pass++) {
        bool is_new = pass->only_optimises;
        for (size_t k = 1; k < variants.count; k++)
            is_new &= strcmp(variants.left_out[k], pass->name) != 0;
        assert_true(variants.count < MAX_VARIANTS);
        if (is_new)
            variants.left_out[variants.count++] = pass->name;
    }
    return variants;
}

static char *outcome_of(struct subject subject, const struct variants *variants, size_t k,
                        bool in_mpfr, uint64_t *steps)
{
    struct ug_run_options options = {in_mpfr ? UG_SYSTEM_MPFR : UG_SYSTEM_IEEE,
                                     .left_out_pass = variants->left_out[k], .check = !in_mpfr,
                                     .precision = 127};
    subject.program = variants->programs[k];
    return outcome(subject, options, steps);
}

/* MPFR is slow, so a large program may compare it only with all passes left out. */
static int count_differences(struct subject subject, const struct variants *variants, bool is_large)
{
    int differences = 0;
    for (int in_mpfr = 0; in_mpfr < 2; in_mpfr++) {
        uint64_t fewest, steps;
        char *with = outcome_of(subject, variants, 0, in_mpfr, &fewest);
        for (size_t k = 1; k < (in_mpfr && is_large ? 2 : variants->count); k++) {
            char *without = outcome_of(subject, variants, k, in_mpfr, &steps);
            assert_true(!is_large || k > 1 || steps > fewest);
            differences +=
                differ(with, without,
                       ug_format(&subject.side->loaded.arena, "%s in %s, leaving out %s",
                                 subject.title, in_mpfr ? "MPFR" : "IEEE", variants->left_out[k]));
            free(without);
        }
        free(with);
    }
    return differences;
}

TEST(kernels_with_and_without_faults)
{
    struct side side;
    struct subject subject = {&side};
    struct variants variants = list_variants();
    int differences = 0;
    open_kernels(&side);
    for (size_t k = 0; k < variants.count; k++)
        variants.programs[k] = decode_or_fail(&side, variants.left_out[k]);
    for (size_t number = 0; next_scenario(&subject, &number);)
        differences += count_differences(subject, &variants, false);
    close_side(&side);
    assert_int_equal(differences, 0);
}

TEST(ports_of_whole_cases)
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
    struct variants variants = list_variants();
    for (size_t k = 0; k < UG_COUNT(paths); k++) {
        struct side side;
        open_or_fail(&side, paths[k], UG_PORT);
        differences += count_differences((struct subject){&side, paths[k]}, &variants, true);
        close_side(&side);
    }
    assert_int_equal(differences, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(kernels_with_and_without_faults),
                                       cmocka_unit_test(ports_of_whole_cases)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
