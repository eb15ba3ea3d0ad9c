/* tests/check/rounding.c: the causes of drift, the envelope, and faults of the device. The seam
 * `intercept` stands in for a GPU that differs from the emulated one. */
#include <math.h>

#include "tests/check/scenario.h"

#define ONE_SUM .check = "y: {ulp: 2}"

TEST(a_long_sum_is_blamed_on_its_addition_and_mended_in_double)
{
    const struct ug_result *result = CHECK(SUM_OF_TENTHS, .steps = 20000, .n = 1);
    assert_blamed(result, "drift/rounding", "tenths");
    note_saying(result, "tried", "in double");
    note_saying(result, "tried", "within budget");
}

TEST(a_cancelling_subtraction_is_the_amplifier_and_not_the_culprit)
{
    const struct ug_result *result = CHECK(QUADRATIC, .fill = "uniform(100, 200)");
    assert_verdict(result, "drift/rounding");
    assert_place(result, note_saying(result, "amplifier", "cancels")->place, "difference");
    UG_EACH (note, result->findings.items[0].notes)
        if (strcmp(note->label, "blame") == 0)
            assert_true(note->place.line < note_saying(result, "amplifier", "")->place.line);
}

TEST(a_one_pass_variance_is_blamed_on_its_sums)
{
    const struct ug_result *result = CHECK(ONE_PASS_VARIANCE, .fill = "uniform(100, 101)");
    assert_verdict(result, "drift/rounding");
    assert_place(result, note_saying(result, "amplifier", "")->place, "cancels");
}

TEST(overflow_is_range)
{
    const struct ug_result *result =
        CHECK(SOFTMAX, .fill = "uniform(90, 92)", .check = "y: {rel: 1e-5}");
    assert_blamed(result, "drift/range", "overflow");
    note_saying(result, "tried", "unbounded exponent");
}

TEST(a_float_literal_in_double_code_is_constant)
{
    assert_blamed(CHECK(FLOAT_LITERAL_IN_DOUBLE, .check = "d: {ulp: 4}"), "drift/constant",
                  "float literal");
}

TEST(an_approximate_sine_of_a_large_angle_is_fast_math)
{
    assert_blamed(CHECK(FAST_SINE, .fill = "uniform(1e4, 2e4)", .check = "y: {abs: 1e-6}"),
                  "drift/fast-math", "fast sine");
}

TEST(atomics_that_move_by_more_than_the_budget_are_order)
{
    const struct ug_result *result =
        CHECK(ATOMIC_SUM, .n = 4096, .fill = "i == 0 ? 1e7 : 0.3", ONE_SUM);
    assert_blamed(result, "drift/order", "atomic");
    assert_true(result->outputs.items[0].spread > 2);
}

TEST(an_empty_budget_passes_rounding_while_a_digit_survives)
{
    assert_verdict(CHECK(QUADRATIC, .fill = "uniform(100, 200)", .check = "y: {}"), "pass");
    assert_verdict(CHECK(QUADRATIC, .fill = "uniform(1e4, 2e4)", .check = "y: {}"),
                   "drift/unstable");
}

struct device {
    float (*compute)(size_t i); /* in place of the emulated value; may be NULL */
    int first_run, last_run;    /* in which element 5 is multiplied by `factor` */
    float factor;
};

static void intercept(void *context, int run, struct ug_array *outputs, size_t count)
{
    const struct device *device = context;
    float *y = outputs[count - 1].data;
    for (size_t i = 0; device->compute && i < outputs->count; i++)
        y[i] = device->compute(i);
    if (device->factor != 0 && run >= device->first_run && run <= device->last_run)
        y[5] *= device->factor;
}

#define ON(...)                                                                                    \
    .options.intercept = intercept, .options.context = &(struct device)                            \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }

enum { WAVE_COUNT = 4096 };
#define WAVE .n = WAVE_COUNT, .fill = "1 + i * 7919 % 1009 / 100900.0"

static float wave(size_t i)
{
    return (float)(1 + (double)(i % WAVE_COUNT * 7919 % 1009) / 100900.0);
}

static float cross_fused_the_other_way(size_t i)
{
    return fmaf(-wave(i + 1), wave(i + 2), wave(i) * wave(i + 1));
}

TEST(another_contraction_is_within_the_envelope)
{
    assert_verdict(CHECK(CROSS, WAVE, .check = "y: {}", ON(cross_fused_the_other_way)), "pass");
}

static float exponentials_biased_in_magnitude(size_t i)
{
    double sum = 0;
    for (int s = 0; s < 64; s++)
        sum += (s % 2 ? -1 : 1) * nextafterf(expf(wave(i) + (float)s / 1024), s % 2 ? 0 : INFINITY);
    return (float)sum;
}

static float exponentials_biased_down(size_t i)
{
    double sum = 0;
    for (int s = 0; s < 64; s++)
        sum += (s % 2 ? -1 : 1) * nextafterf(expf(wave(i) + (float)s / 1024), 0);
    return (float)sum;
}

TEST(a_biased_library_under_a_double_sum_is_within_the_envelope)
{
    struct trial trial = {SUM_OF_EXPONENTIALS, .steps = 64, WAVE, .check = "y: {}",
                          ON(exponentials_biased_down)};
    trial.n = 100;
    assert_verdict(check_trial(*state, trial), "pass");
    trial.options.context = &(struct device){exponentials_biased_in_magnitude};
    assert_verdict(check_trial(*state, trial), "pass");
}

static float sum_with_the_large_term_midway(size_t i)
{
    float sum = 0;
    for (int n = 0; n < 4096 && i == 0; n++)
        sum += n == 2000 ? 1e7F : 0.3F;
    return sum;
}

TEST(another_order_of_atomics_is_within_the_envelope)
{
    assert_verdict(CHECK(ATOMIC_SUM, .n = 4096, .fill = "i == 4095 ? 1e7 : 0.3", .check = "y: {}",
                         ON(sum_with_the_large_term_midway)),
                   "pass");
}

static float sine_with_an_absolute_error(size_t i)
{
    return sinf((float)(3.1 + (double)i / 4096)) + (i % 2 ? 0x1p-22F : -0x1p-22F);
}

TEST(an_approximate_sine_has_absolute_noise)
{
    assert_verdict(CHECK(FAST_SINE, .n = 256, .fill = "3.1 + i / 4096.0", .check = "y: {}",
                         ON(sine_with_an_absolute_error)),
                   "pass");
}

TEST(a_loop_that_noise_never_ends_is_no_hang)
{
    const struct ug_result *result = CHECK(FIXED_POINT, .n = 8, .options.full_envelope = true);
    assert_verdict(result, "pass");
    const struct ug_output *output = result->outputs.items;
    assert_true(output->envelope.present);
    assert_true(output->envelope.max_ulp >= output->paths[UG_PATH_GPU].max_ulp);
}

TEST(a_repeatable_error_beyond_rounding_is_the_device_even_within_budget)
{
    const struct ug_result *result =
        CHECK(POLYNOMIAL, .check = "y: {rel: 1e-2}", ON(NULL, 0, 99, 1.0001F));
    assert_verdict(result, "bug/device");
    assert_int_equal(result->findings.items[0].index, 5);
}

TEST(an_error_in_the_only_run_is_repeated_before_it_is_judged)
{
    const struct ug_result *result = CHECK(POLYNOMIAL, ON(NULL, 0, 0, INFINITY));
    assert_verdict(result, "flaky");
    note_saying(result, "run 1", "y[5] is inf");
}

TEST(repeats_list_which_element_changed_in_which_run)
{
    const struct ug_result *result =
        CHECK(POLYNOMIAL, .options.repeat = 12, ON(NULL, 6, 7, 1 + 0x1p-23F));
    assert_verdict(result, "flaky");
    note_saying(result, "run 7", "y[5]");
    note_saying(result, "run 8", "y[5]");
    assert_int_equal(result->findings.items[0].notes.count, 2);
    assert_verdict(CHECK(POLYNOMIAL, .options.repeat = 6, ON(NULL, 6, 7, 2)), "pass");
}

static void perturb_sum(void *factor, int run, struct ug_array *outputs, size_t count)
{
    if (run == 2)
        *(float *)outputs[count - 1].data *= *(float *)factor;
}

TEST(with_atomics_only_a_change_beyond_the_envelope_is_flaky)
{
    struct trial trial = {
        ATOMIC_SUM, .n = 512, .check = "y: {}",
        .options = {.repeat = 5, .intercept = perturb_sum, .context = &(float){1 + 0x1p-21F}}};
    assert_verdict(check_trial(*state, trial), "pass");
    trial.options.context = &(float){1.01F};
    assert_verdict(check_trial(*state, trial), "flaky");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_sum_is_blamed_on_its_addition_and_mended_in_double),
        cmocka_unit_test(a_cancelling_subtraction_is_the_amplifier_and_not_the_culprit),
        cmocka_unit_test(a_one_pass_variance_is_blamed_on_its_sums),
        cmocka_unit_test(overflow_is_range),
        cmocka_unit_test(a_float_literal_in_double_code_is_constant),
        cmocka_unit_test(an_approximate_sine_of_a_large_angle_is_fast_math),
        cmocka_unit_test(atomics_that_move_by_more_than_the_budget_are_order),
        cmocka_unit_test(an_empty_budget_passes_rounding_while_a_digit_survives),
        cmocka_unit_test(another_contraction_is_within_the_envelope),
        cmocka_unit_test(a_biased_library_under_a_double_sum_is_within_the_envelope),
        cmocka_unit_test(another_order_of_atomics_is_within_the_envelope),
        cmocka_unit_test(an_approximate_sine_has_absolute_noise),
        cmocka_unit_test(a_loop_that_noise_never_ends_is_no_hang),
        cmocka_unit_test(a_repeatable_error_beyond_rounding_is_the_device_even_within_budget),
        cmocka_unit_test(an_error_in_the_only_run_is_repeated_before_it_is_judged),
        cmocka_unit_test(repeats_list_which_element_changed_in_which_run),
        cmocka_unit_test(with_atomics_only_a_change_beyond_the_envelope_is_flaky),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
