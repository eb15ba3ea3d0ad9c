/* tests/reference/twins.c: each fast path of the executor gives what its plain twin does.
 *
 * With the arguments `digests GUEST` it prints one for each run instead, for test_widths.py to
 * compare, and its twins run under that build of the guest. */
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

#include "tests/reference/scenarios.h"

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

/* `may_share` if its kernels have no race, so that several threads may run them. */
typedef void visitor(struct subject subject, bool may_share, struct ug_run_options options);
static int differences;
static const char *other_guest;

static void visit_ways(struct subject subject, bool is_port, bool may_share, visitor *visit)
{
    const char *title = subject.title;
    for (const struct way *way = ways; way < ways + UG_COUNT(ways); way++) {
        struct ug_run_options options = way->options;
        options.precision = 127;
        options.shipping &= is_port;
        subject.title = ug_format(&subject.side->loaded.arena, "%s, %s", title, way->name);
        visit(subject, may_share, options);
    }
}

/* A venue's first preload is a link to the guest. */
static void choose_guest(const struct side *side)
{
    const char *link = side->twin.venue.preloads[UG_PORT].items[0];
    assert_true(!other_guest || (unlink(link) == 0 && symlink(other_guest, link) == 0));
}

static void visit_all(visitor *visit)
{
    static const char *const paths[] = {"tests/fidelity/programs/language",
                                        "tests/fidelity/programs/tensor",
                                        "cases/cub-scan",
                                        "cases/softmax",
                                        "cases/layer-norm-half",
                                        "cases/n-body",
                                        "cases/heat-step",
                                        "cases/faults/bits"};
    struct side side;
    open_kernels(&side);
    choose_guest(&side);
    struct subject subject = {&side, .program = decode_or_fail(&side, NULL)};
    for (size_t number = 0; next_scenario(&subject, &number);)
        visit_ways(subject, true, false, visit);
    close_side(&side);
    for (size_t k = 0; k < UG_COUNT(paths) * UG_SIDE_COUNT; k++) {
        bool is_port = k % UG_SIDE_COUNT == UG_PORT;
        const char *path = paths[k / UG_SIDE_COUNT];
        open_or_fail(&side, path, k % UG_SIDE_COUNT);
        choose_guest(&side);
        subject = (struct subject){
            &side, ug_format(&side.loaded.arena, "%s (%s)", path, is_port ? "port" : "original")};
        visit_ways(subject, is_port, is_port, visit);
        close_side(&side);
    }
}

static void compare(struct subject subject, const char *expected, struct ug_run_options options)
{
    uint64_t steps;
    char *got = outcome(subject, options, &steps);
    differences += differ(expected, got, subject.title);
    free(got);
}

/* A warp's noise is drawn in another order than its lanes' would be, so it has no twin. */
static void compare_twins(struct subject subject, bool may_share, struct ug_run_options options)
{
    if (options.system == UG_SYSTEM_NOISE)
        return;
    uint64_t steps;
    char *expected = outcome(subject, options, &steps);
    options.threads = 3;
    if (may_share)
        compare(subject, expected, options);
    options.threads = 1;
    options.plain = true;
    compare(subject, expected, options);
    free(expected);
}

static void print_digest(struct subject subject, UG_UNUSED bool may_share,
                         struct ug_run_options options)
{
    uint64_t steps;
    char *text = outcome(subject, options, &steps);
    printf("%s: %016" PRIx64 " in %" PRIu64 " steps\n", subject.title,
           XXH3_64bits(text, strlen(text)), steps);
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
    if (argc < 3 || strcmp(argv[1], "digests") != 0)
        return cmocka_run_group_tests(tests, NULL, NULL);
    other_guest = argv[2];
    visit_all(print_digest);
    return 0;
}
