/* tests/check/literals.c: inputs that meet literals, folded constants, and small elements. */
#include "tests/check/scenario.h"

#include "tests/check/data/literals/forms.h"

#define FORM(form, ...) CHECK((enum scenario)(form), __VA_ARGS__, .sources = "literals")
enum { TENTHS = 16 };
#define TIE(port, inclusive, original, ...)                                                        \
    FORM(port, inclusive, original, TENTHS, "i / 10.0", "y: {ulp: 4}", __VA_ARGS__)

static bool give_the_same_bits(int port, bool inclusive, int original)
{
    for (int i = 0; i < TENTHS; i++) {
        float x = (float)(i / 10.0);
        if (with_tie(port, inclusive, x) != with_tie(original, false, x))
            return false;
    }
    return true;
}

/* Here any two results that differ do so by far more than the budget. */
TEST(a_port_passes_if_and_only_if_it_gives_the_originals_bits)
{
    uint32_t seed = 1;
    int same = 0, trials = 24;
    for (int n = 0; n < trials; n++) {
        seed = seed * 1664525 + 1013904223;
        int port = (int)(seed >> 8) % ABOVE_SEVEN_TENTHS,
            original = (int)(seed >> 16) % ABOVE_SEVEN_TENTHS;
        bool inclusive = seed >> 31, agree = give_the_same_bits(port, inclusive, original);
        same += agree;
        if ((TIE(port, inclusive, original, NULL)->verdict == UG_PASS) != agree)
            fail_msg("form %d%s against form %d", port, inclusive ? ", inclusive," : "", original);
    }
    assert_in_range(same, trials / 4, 3 * trials / 4);
}

TEST(greater_or_equal_is_a_bug_where_an_input_is_the_literal)
{
    for (int form = ABOVE_LITERAL; form <= ABOVE_SEVEN_TENTHS; form++)
        assert_verdict(TIE(form, true, form, NULL), form == ABOVE_DOUBLE ? "pass" : "bug/logic");
    assert_verdict(FORM(ABOVE_LITERAL, true, .fill = "i / 10.0", .check = "y: {abs: 2}"),
                   "bug/logic");
    assert_verdict(TIE(ABOVE_OR_WRONG, false, ABOVE_LITERAL, NULL), "bug/logic");
}

TEST(a_rewritten_branch_does_not_hide_a_wrong_tie)
{
    for (int form = ABOVE_THEN_OFFSET; form <= ABOVE_THEN_SCALED; form++)
        assert_verdict(TIE(form, true, form, NULL), "bug/logic");
}

TEST(a_wrong_threshold_is_a_bug_though_only_a_tie_shows_it)
{
    assert_verdict(TIE(ABOVE_FURTHER, false, ABOVE_FURTHER, NULL), "pass");
    assert_verdict(TIE(ABOVE_FURTHER, true, ABOVE_FURTHER, NULL), "bug/logic");
}

TEST(a_constant_that_the_original_folds_may_decide_a_step)
{
    assert_verdict(
        FORM(STEP_BY_QUOTIENT, false, STEP_BY_FOLDED_PRODUCT, TENTHS, "i", "y: {abs: 1.5}"),
        "pass");
}

TEST(the_same_difference_floor_or_cast_passes)
{
    for (int form = OFFSET; form <= BIN_BY_CAST; form++)
        assert_verdict(TIE(form, false, form, NULL), "pass");
}

TEST(a_float_literal_for_a_double_one_is_drift_on_either_side)
{
    assert_verdict(TIE(ABOVE_LITERAL, false, ABOVE_DOUBLE, NULL), "drift/constant");
    assert_verdict(TIE(ABOVE_DOUBLE, false, ABOVE_LITERAL, NULL), "drift/constant");
    assert_verdict(TIE(OFFSET, false, OFFSET_IN_DOUBLE, NULL), "drift/constant");
    assert_verdict(TIE(OFFSET_IN_DOUBLE, false, OFFSET, NULL), "drift/constant");
}

TEST(a_gap_that_only_the_texts_make_is_none)
{
    assert_verdict(TIE(BESIDE, false, BESIDE_BY_EQUALITY, NULL), "pass");
    assert_verdict(TIE(TENTH_FROM_INPUT, false, 0, NULL), "pass");
}

TEST(a_tie_is_no_bug_at_full_size_either)
{
    struct trial large = {.steps = ABOVE_LITERAL,
                          .n = 4096,
                          .fill = "i % 4 / 10.0",
                          .extra = "small: {n: 1}",
                          .sources = "literals"};
    assert_verdict(check_trial(*state, large), "pass");
    large.variant = 1;
    assert_verdict(check_trial(*state, large), "bug/logic");
}

TEST(a_port_alone_does_not_drift_from_its_own_literal)
{
    assert_verdict(TIE(ABOVE_LITERAL, false, 0, .no_original = true), "pass");
    assert_verdict(TIE(OFFSET, false, 0, .no_original = true), "pass");
}

TEST(a_folded_constant_is_solved_for_and_a_wrong_one_is_a_bug)
{
    for (int form = SPHERE; form <= FOLDED_IN_ORIGINAL; form++) {
        assert_verdict(FORM(form, 0, .check = "y: {ulp: 4}"), "pass");
        assert_verdict(FORM(form, 1, .check = "y: {ulp: 400}"), "bug/logic");
    }
}

static const char *golden(struct folder *folder, const char *budget, const char *format,
                          double (*value)(int i))
{
    const char *text = "";
    for (int i = 0; i < 32; i++)
        text =
            ug_format(&folder->arena, format[0] == 'e' ? "%s%.8e\n" : "%s%.6f\n", text, value(i));
    return ug_format(&folder->arena, "y: {%s, golden: '%s'}", budget,
                     put_text(folder, "golden.txt", text));
}

#define GOLDEN(form, variant, inputs, ...)                                                         \
    FORM(form, variant, .fill = inputs, .no_original = true, .check = golden(*state, __VA_ARGS__))

static double decay(int i)
{
    return exp(-1.5 * i);
}

static double wave(int i)
{
    return sin(0.3141 * i);
}

static double gate(int i)
{
    return with_tie(ABOVE_LITERAL, false, (float)(i / 10.0));
}

static double inclusive_gate(int i)
{
    return with_tie(ABOVE_LITERAL, true, (float)(i / 10.0));
}

static double late_gate(int i)
{
    return with_tie(ABOVE_SEVEN_TENTHS, false, (float)(i / 10.0));
}

TEST(each_golden_element_is_held_to_its_own_digits)
{
    assert_verdict(GOLDEN(TAIL, 0, "1.5 * i", "ulp: 8", "e", decay), "pass");
    assert_verdict(GOLDEN(TAIL, 1, "1.5 * i", "ulp: 8", "e", decay), "bug/logic");
    assert_verdict(GOLDEN(TAIL, 0, "1.5 * i", "ulp: 8", "f", decay), "pass");
    assert_verdict(GOLDEN(TAIL, 0, "1.5 * i", "outliers: 0", "e", decay), "pass");
    assert_verdict(GOLDEN(TAIL, 1, "1.5 * i", "outliers: 0", "e", decay), "undecided/reference");
}

TEST(a_golden_element_near_a_zero_is_allowed_its_conditioning)
{
    assert_verdict(GOLDEN(SINE, 0, "0.3141 * i", "ulp: 8", "e", wave), "pass");
}

TEST(a_golden_array_decides_a_tie_too)
{
    assert_verdict(GOLDEN(ABOVE_LITERAL, 0, "i / 10.0", "ulp: 4", "e", gate), "pass");
    assert_verdict(GOLDEN(ABOVE_LITERAL, 1, "i / 10.0", "ulp: 4", "e", gate), "bug/logic");
    for (int form = ABOVE_BY_NEGATED_DIFFERENCE; form <= ABOVE_BY_WIDE_DIFFERENCE; form++) {
        assert_verdict(GOLDEN(form, 0, "i / 10.0", "ulp: 4", "e", gate), "pass");
        assert_verdict(GOLDEN(form, 0, "i / 10.0", "ulp: 4", "e", inclusive_gate), "bug/logic");
    }
    assert_verdict(GOLDEN(ABOVE_NARROWED, 0, "i / 10.0", "ulp: 4", "e", inclusive_gate),
                   "bug/logic");
    /* 0.7f is below its text, so only as written does the port take it in. */
    assert_verdict(GOLDEN(ABOVE_SEVEN_TENTHS, 1, "i / 10.0", "ulp: 4", "e", late_gate),
                   "bug/logic");
}

TEST(a_sample_sees_a_copied_input_a_zero_and_a_wrong_tail)
{
    static const char *const verdicts[] = {"pass", "bug/logic", "bug/logic", "undecided/reference"};
    for (int variant = 0; variant < (int)UG_COUNT(verdicts); variant++)
        assert_verdict(FORM(LARGE, variant, .n = 4096, .fill = "i % 32", .extra = "small: {n: 32}"),
                       verdicts[variant]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_port_passes_if_and_only_if_it_gives_the_originals_bits),
        cmocka_unit_test(greater_or_equal_is_a_bug_where_an_input_is_the_literal),
        cmocka_unit_test(a_rewritten_branch_does_not_hide_a_wrong_tie),
        cmocka_unit_test(a_wrong_threshold_is_a_bug_though_only_a_tie_shows_it),
        cmocka_unit_test(a_constant_that_the_original_folds_may_decide_a_step),
        cmocka_unit_test(the_same_difference_floor_or_cast_passes),
        cmocka_unit_test(a_float_literal_for_a_double_one_is_drift_on_either_side),
        cmocka_unit_test(a_gap_that_only_the_texts_make_is_none),
        cmocka_unit_test(a_tie_is_no_bug_at_full_size_either),
        cmocka_unit_test(a_port_alone_does_not_drift_from_its_own_literal),
        cmocka_unit_test(a_folded_constant_is_solved_for_and_a_wrong_one_is_a_bug),
        cmocka_unit_test(each_golden_element_is_held_to_its_own_digits),
        cmocka_unit_test(a_golden_element_near_a_zero_is_allowed_its_conditioning),
        cmocka_unit_test(a_golden_array_decides_a_tie_too),
        cmocka_unit_test(a_sample_sees_a_copied_input_a_zero_and_a_wrong_tail),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
