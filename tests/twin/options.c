/* tests/twin/options.c: what a run's options do to a twin's host code, and to its launches. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "harness/runs/visit.h"
#include "reference/run/tape.h"
#include "tests/test.h"

enum { PRECISION = 127 };

struct stage {
    struct ug_arena arena;
    struct ug_whole_program program;
    struct ug_venue venue;
};

static int open_stage(void **state, const char *source)
{
    static const struct ug_check_options options = {0};
    struct stage *stage = *state = calloc(1, sizeof *stage);
    struct ug_arena *arena = &stage->arena;
    struct ug_means means = {&options, .jobs = 1};
    struct ug_error err;
    const char *root = ug_format(arena, "%s/tests/twin/data", getenv("ULPGATE_SOURCE"));
    stage->program =
        (struct ug_whole_program){.root = root, .sides = {{{.root = root}}}, .input = -1};
    UG_PUSH(arena, stage->program.sides[0].code.files, ug_format(arena, "%s/%s", root, source));
    UG_PUSH(arena, stage->program.sides[0].code.flags, "-D_GNU_SOURCE");
    UG_ADD(arena, &stage->program.arguments, "");
    if (ug_toolchain_find(arena, &means.tools, &err) &&
        ug_venue_open(arena, &stage->program, &means, &stage->venue, &err))
        return 0;
    print_error("%s\n", err.message);
    return -1;
}

static int open_arithmetic(void **state)
{
    return open_stage(state, "arithmetic.c");
}

static int open_blocks(void **state)
{
    return open_stage(state, "blocks.cu");
}

static int close_stage(void **state)
{
    struct stage *stage = *state;
    ug_venue_close(&stage->venue);
    ug_arena_free(&stage->arena);
    free(stage);
    return 0;
}

static const struct ug_twin_run *visit(struct stage *stage, const char *scenario,
                                       struct ug_run_options options)
{
    struct ug_twin_run *made = UG_NEW(&stage->arena, struct ug_twin_run, 1);
    struct ug_error err;
    stage->program.arguments.items[0] = scenario;
    options.limits = ug_usual_limits;
    options.precision = PRECISION;
    bool ran = ug_pay_visit(&stage->venue, UG_PORT, (struct ug_brief){options}, made, &err);
    ug_arena_adopt(&stage->arena, &made->arena);
    if (!ran)
        fail_msg("%s", err.message);
    return made;
}

#define VISIT(scenario, ...) visit(*state, scenario, (struct ug_run_options){__VA_ARGS__})
#define SAID(...) (VISIT(__VA_ARGS__)->conduct.last_line)
#define RUN(...) (&VISIT(__VA_ARGS__)->account.run)

/* The line of the stage's source that ends with this comment. */
static struct ug_place line_with(struct stage *stage, const char *comment)
{
    struct ug_error err;
    struct ug_place place = {ug_canonical_path(&stage->arena, ug_main_file(stage->program.sides)),
                             1};
    const char *text = ug_file_read(&stage->arena, place.file, 1 << 16, NULL, &err);
    for (const char *end = strstr(text, comment); text < end; text++)
        place.line += *text == '\n';
    return place;
}

TEST(a_direction_rounds_what_is_inexact)
{
    assert_string_equal(SAID("floats", 0), "0x1.555556p-2 -0x1.555556p-2 0x1p+24 0x1p+2");
    assert_string_equal(SAID("floats", .direction = UG_UP),
                        "0x1.555556p-2 -0x1.555554p-2 0x1.000002p+24 0x1p+2");
    assert_string_equal(SAID("floats", .direction = UG_DOWN),
                        "0x1.555554p-2 -0x1.555556p-2 0x1p+24 0x1p+2");
    assert_string_equal(SAID("floats", .direction = UG_TOWARD_ZERO),
                        "0x1.555554p-2 -0x1.555554p-2 0x1p+24 0x1p+2");
}

TEST(a_direction_rounds_doubles_and_spares_long_ones)
{
    assert_string_equal(SAID("doubles", .direction = UG_UP),
                        "0x1.2492492492493p-3 0x1.24924ap-3 0x9.249249249249249p-6");
    assert_string_equal(SAID("doubles", .direction = UG_DOWN),
                        "0x1.2492492492492p-3 0x1.249248p-3 0x9.249249249249249p-6");
}

TEST(a_direction_biases_functions)
{
    assert_string_equal(SAID("functions", 0), "====");
    assert_string_equal(SAID("functions", .direction = UG_UP), ">>>>");
    assert_string_equal(SAID("functions", .direction = UG_DOWN), "<<<<");
}

TEST(noise_moves_the_hosts_doubles)
{
    assert_false(RUN("floats", .check = true)->facts.host_doubles);
    assert_true(RUN("residue", .check = true)->facts.host_doubles);
    assert_string_equal(SAID("residue", UG_SYSTEM_MPFR), "0x0p+0");
    double first = strtod(SAID("residue", UG_SYSTEM_NOISE, .host_doubles = true, .seed = 1), NULL);
    double second = strtod(SAID("residue", UG_SYSTEM_NOISE, .host_doubles = true, .seed = 2), NULL);
    assert_true(first != second && first != 0 && second != 0);
    assert_true(first > -0x1p-53 && first < 0x1p-53);
}

TEST(a_wide_value_is_finite_where_its_bits_overflow)
{
    assert_string_equal(SAID("classes", 0), "1 0 1 1 0");
    assert_string_equal(SAID("classes", UG_SYSTEM_DOUBLE), "0 1 0 1 0");
    assert_string_equal(SAID("classes", UG_SYSTEM_MPFR), "0 1 0 1 0");
    assert_string_equal(SAID("classes", UG_SYSTEM_ROUNDED), "1 0 1 1 0");
    assert_true(RUN("classes", UG_SYSTEM_ROUNDED)->facts.out_of_range);
    assert_string_equal(SAID("classes", UG_SYSTEM_ROUNDED, .unbounded_exponent = true),
                        "0 1 0 1 0");
}

TEST(wide_values_order_equal_bits)
{
    assert_string_equal(SAID("bits", 0), "0 1");
    assert_string_equal(SAID("bits", UG_SYSTEM_MPFR), "1 0");
}

TEST(a_promoted_line_rounds_to_double)
{
    struct ug_place line = line_with(*state, "/* rounded */");
    assert_string_equal(SAID("constants", UG_SYSTEM_ROUNDED), "0 0 1");
    assert_string_equal(SAID("constants", UG_SYSTEM_ROUNDED, .promoted = {&line, 1}),
                        "0 9.31e-10 1");
}

TEST(constants_are_listed_and_substituted)
{
    const struct ug_run *run = RUN("constants", UG_SYSTEM_MPFR);
    struct ug_constant tenth = {0};
    UG_EACH (constant, run->constants)
        tenth = constant->bits == ug_float_bits(0.1f) ? *constant : tenth;
    assert_true(tenth.computed && !tenth.compared && tenth.users == UG_BY_HOST);
    assert_true(run->derived.count && run->derived.items->bits == ug_float_bits(0.03f));
    assert_true(ug_same_place(run->derived.items->place, line_with(*state, "/* derived */")));
    assert_int_equal(run->losses.count, 1);
    assert_true(ug_same_place(*run->losses.items, line_with(*state, "/* lost */")));
    tenth.text = "2";
    assert_string_equal(SAID("constants", UG_SYSTEM_MPFR), "0.03 9.31e-10 1");
    assert_string_equal(SAID("constants", UG_SYSTEM_MPFR, .substitutes = {&tenth, 1}),
                        "0.6 9.31e-10 1");
}

TEST(activity_counts_the_hosts_operations)
{
    struct ug_activity all = {0};
    const struct ug_run *run = RUN("residue", UG_SYSTEM_DOUBLE);
    UG_EACH (activity, run->activity)
        all =
            (struct ug_activity){all.count + activity->count, all.magnitude + activity->magnitude};
    assert_int_equal(all.count, 4);
    assert_true(all.magnitude > 21.285 && all.magnitude < 21.286);
}

static void assert_same(const struct ug_twin_run *one, const struct ug_twin_run *many)
{
    const struct ug_run *a = &one->account.run, *b = &many->account.run;
    assert_string_equal(one->conduct.last_line, many->conduct.last_line);
    assert_int_equal(a->findings.count, b->findings.count);
    assert_int_equal(a->facts.steps, b->facts.steps);
    assert_int_equal(a->constants.count, b->constants.count);
    for (size_t k = 0; k < a->constants.count; k++)
        assert_int_equal(a->constants.items[k].users, b->constants.items[k].users);
    assert_int_equal(a->activity.count, b->activity.count);
    for (size_t k = 0; k < a->activity.count; k++)
        assert_int_equal(a->activity.items[k].count, b->activity.items[k].count);
}

TEST(shortcuts_change_no_result)
{
    for (int k = 0; k <= UG_SYSTEM_COUNT; k++) {
        struct ug_run_options options = {k < UG_SYSTEM_COUNT ? k : UG_SYSTEM_MPFR,
                                         .host_doubles = true, .tie_ulps = 4,
                                         .record = k == UG_SYSTEM_COUNT};
        const struct ug_twin_run *quick = visit(*state, "loops", options);
        options.plain = true;
        const struct ug_twin_run *plain = visit(*state, "loops", options);
        const struct ug_run *a = &quick->account.run, *b = &plain->account.run;
        assert_true(ug_visit_ended(quick) && strtod(quick->conduct.last_line, NULL) > 0);
        assert_same(quick, plain);
        assert_memory_equal(a->activity.items, b->activity.items,
                            a->activity.count * sizeof *a->activity.items);
        assert_int_equal(a->derived.count, b->derived.count);
        assert_true(!options.record || a->tape->count == b->tape->count);
    }
}

TEST(threads_change_no_result)
{
    static const char *const scenarios[] = {"plain", "managed", "thread"};
    static const enum ug_system systems[] = {UG_SYSTEM_MPFR, UG_SYSTEM_DOUBLE, UG_SYSTEM_IEEE};
    for (size_t k = 0; k < UG_COUNT(scenarios); k++)
        for (size_t s = 0; s < (k ? 1 : UG_COUNT(systems)); s++) {
            const struct ug_twin_run *many = VISIT(scenarios[k], systems[s], .threads = 3);
            assert_true(ug_visit_ended(many) && *many->conduct.last_line);
            assert_true(many->account.run.facts.blocks_shared > 0 || s);
            assert_same(VISIT(scenarios[k], systems[s]), many);
        }
}

TEST(what_a_crew_cannot_do_is_done_again_alone)
{
    const struct ug_twin_run *late = VISIT("managed late", UG_SYSTEM_MPFR, .threads = 3);
    assert_true(ug_visit_ended(late) && !late->account.run.facts.blocks_shared);
    assert_same(VISIT("managed late", UG_SYSTEM_MPFR), late);
    const struct ug_run *faulty = RUN("fault", UG_SYSTEM_MPFR, .threads = 3);
    assert_int_equal(faulty->findings.count, 1);
    assert_int_equal(faulty->findings.items->cause, UG_CAUSE_OUT_OF_BOUNDS);
    assert_true(ug_same_place(faulty->findings.items->place, line_with(*state, "// late")));
}

TEST(the_hosts_rounding_mode_is_nothing_to_a_kernel)
{
    const char *upward = SAID("upward", 0), *nearest = SAID("not upward", 0);
    assert_true(*upward == '1' && *nearest == '0');
    assert_string_equal(upward + 1, nearest + 1);
}

int main(void)
{
    const struct CMUnitTest arithmetic[] = {
        cmocka_unit_test(a_direction_rounds_what_is_inexact),
        cmocka_unit_test(a_direction_rounds_doubles_and_spares_long_ones),
        cmocka_unit_test(a_direction_biases_functions),
        cmocka_unit_test(noise_moves_the_hosts_doubles),
        cmocka_unit_test(a_wide_value_is_finite_where_its_bits_overflow),
        cmocka_unit_test(wide_values_order_equal_bits),
        cmocka_unit_test(a_promoted_line_rounds_to_double),
        cmocka_unit_test(constants_are_listed_and_substituted),
        cmocka_unit_test(activity_counts_the_hosts_operations),
        cmocka_unit_test(shortcuts_change_no_result),
    };
    const struct CMUnitTest blocks[] = {
        cmocka_unit_test(threads_change_no_result),
        cmocka_unit_test(what_a_crew_cannot_do_is_done_again_alone),
        cmocka_unit_test(the_hosts_rounding_mode_is_nothing_to_a_kernel),
    };
    return cmocka_run_group_tests(arithmetic, open_arithmetic, close_stage) |
           cmocka_run_group_tests(blocks, open_blocks, close_stage);
}
