/* tests/check/device.c: what is made of a real GPU's answers and faults. The linker puts a mock in
 * its place, which computes the scenario TENTH as a test tells it to. */
#include <unistd.h>

#include "gpu/gpu.h"
#include "harness/runs/side.h"
#include "tests/check/scenario.h"

static struct mock {
    enum ug_native_end end;
    int code, good_runs;
    size_t covered; /* elements that its grid reaches; 0 for all */
    double error;   /* relative, beyond the first 64 elements */
    int launches;
    bool slow_reference;
    bool late_to_explain;
    atomic_int references;
} mock;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
__typeof__(ug_device_find) __wrap_ug_device_find;
__typeof__(ug_native_prepare) __wrap_ug_native_prepare, __real_ug_native_prepare;
__typeof__(ug_native_run) __wrap_ug_native_run, __real_ug_native_run;

__typeof__(ug_side_run) __wrap_ug_side_run, __real_ug_side_run;

bool __wrap_ug_side_run(const struct ug_side_twin *side, const struct ug_job *job,
                        const struct ug_run_options *options, struct ug_run *run,
                        struct ug_error *err)
{
    if (mock.slow_reference && options->precision && job->buffers.items[0].on_host) {
        mock.references++;
        usleep(250000);
    }
    if (mock.late_to_explain && options->promoted.count)
        return ug_fail(err, UG_CAUSE_LIMIT, UG_NOWHERE, "the timeout has passed");
    return __real_ug_side_run(side, job, options, run, err);
}

bool __wrap_ug_device_find(struct ug_arena *arena, const struct ug_toolchain *tools, int index,
                           struct ug_device *device, struct ug_error *err)
{
    (void)arena, (void)tools, (void)err;
    *device = (struct ug_device){index, "mock", "0", "sm_90"};
    return true;
}

bool __wrap_ug_native_prepare(struct ug_arena *arena, const struct ug_build *build,
                              const struct ug_device *device, struct ug_error *err)
{
    return device || __real_ug_native_prepare(arena, build, device, err);
}

bool __wrap_ug_native_run(struct ug_arena *arena, const struct ug_build *build,
                          const struct ug_native_options *options, struct ug_native_run *run,
                          struct ug_error *err)
{
    if (!options->device)
        return __real_ug_native_run(arena, build, options, run, err);
    mock.launches++;
    const struct ug_buffer *input = build->job->buffers.items;
    const float *x = input->bytes;
    float *y = UG_NEW(arena, float, input->count);
    for (size_t i = 0; i < input->count && (!mock.covered || i < mock.covered); i++)
        y[i] = (float)(0.1F * x[i] * (i < 64 ? 1 : 1 + mock.error));
    *run = (struct ug_native_run){mock.end, mock.code, mock.end ? "the driver's words" : NULL,
                                  .finished = mock.end ? mock.good_runs : options->repeat,
                                  .outputs = UG_NEW(arena, struct ug_array, options->repeat)};
    for (int n = 0; n < run->finished; n++)
        run->outputs[n] = (struct ug_array){UG_FLOAT, input->count, y};
    return true;
}
/* NOLINTEND(bugprone-reserved-identifier) */

#define ON_GPU(behaviour, ...)                                                                     \
    (mock = (behaviour), CHECK(__VA_ARGS__, .options.device = UG_DEVICE_GPU))
#define MOCK(...) ((struct mock){__VA_ARGS__})
#define SMALL .n = 4096, .extra = "small: {n: 64}"
#define UNLIFTED .n = 128, .extra = "lift: false"

TEST(a_gpu_that_agrees_is_run_once_and_named)
{
    const struct ug_result *result = ON_GPU(MOCK(0), TENTH);
    assert_verdict(result, "pass");
    assert_string_equal(result->device, "gpu");
    assert_string_equal(result->device_name, "mock");
    assert_int_equal(mock.launches, 1);
}

TEST(what_hangs_when_emulated_is_never_launched)
{
    const struct ug_result *result =
        ON_GPU(MOCK(0), SUM_OF_TENTHS, .steps = 100000, .extra = "limits: {steps: 1000}");
    assert_verdict(result, "bug/hang");
    assert_int_equal(mock.launches, 0);
    assert_string_equal(result->device, "emulated");
}

TEST(a_fault_on_the_gpu_is_translated)
{
    assert_verdict(ON_GPU(MOCK(UG_NATIVE_LAUNCH_FAILED, 701), TENTH), "bug/launch");
    assert_verdict(ON_GPU(MOCK(UG_NATIVE_DEVICE_FAULT, 700), TENTH), "bug/device");
    assert_verdict(ON_GPU(MOCK(UG_NATIVE_DEVICE_FAULT, 714), TENTH), "bug/stack");
    assert_verdict(ON_GPU(MOCK(UG_NATIVE_DEVICE_FAULT, 700), TENTH, UNLIFTED), "bug/out-of-bounds");
    assert_verdict(ON_GPU(MOCK(UG_NATIVE_TIMED_OUT), TENTH), "bug/hang");
    assert_verdict(ON_GPU(MOCK(UG_NATIVE_DEVICE_FAULT, 700, 2), TENTH, .options.repeat = 5),
                   "flaky");
}

TEST(without_lifting_the_budget_alone_judges)
{
    const struct ug_result *result = ON_GPU(MOCK(0), TENTH, UNLIFTED);
    assert_verdict(result, "pass");
    assert_true(has_remark(result, "logic and races were not examined"));
    assert_verdict(ON_GPU(MOCK(.error = 1e-3), TENTH, UNLIFTED), "undecided");
    assert_verdict(CHECK(TENTH, UNLIFTED), "error/no-gpu");
}

TEST(the_full_size_is_compared_with_the_native_original)
{
    const struct ug_result *result = ON_GPU(MOCK(0), TENTH, SMALL);
    assert_verdict(result, "pass");
    assert_true(
        has_remark(result, "all 4096 elements of y were compared with the native original"));
}

TEST(at_full_size_only_a_gross_difference_is_a_bug)
{
    const struct ug_result *result = ON_GPU(MOCK(.covered = 1024), TENTH, SMALL);
    assert_verdict(result, "bug");
    assert_string_equal(result->findings.items[0].size, "full");
    assert_int_equal(result->findings.items[0].index, 1024);
    assert_verdict(ON_GPU(MOCK(.error = 5e-5), TENTH, SMALL), "undecided");
}

TEST(a_slow_reference_is_kept_until_its_inputs_change)
{
    mock = MOCK(.slow_reference = true);
    const struct ug_result *first = CHECK(CIRCLE, .fill = "uniform(3, 4)");
    const struct ug_result *again = CHECK(CIRCLE, .fill = "uniform(3, 4)");
    assert_verdict(again, "pass");
    assert_int_equal(mock.references, 1);
    assert_true(again->outputs.items[0].paths[UG_PATH_DOUBLE].mean_ulp ==
                first->outputs.items[0].paths[UG_PATH_DOUBLE].mean_ulp);
    assert_verdict(CHECK(CIRCLE, .fill = "uniform(3, 5)"), "pass");
    assert_int_equal(mock.references, 2);
}

TEST(a_timeout_while_explaining_leaves_the_verdict)
{
    mock = (struct mock){.late_to_explain = true};
    const struct ug_result *result = CHECK(QUADRATIC, .fill = "uniform(100, 200)");
    assert_verdict(result, "drift/rounding");
    assert_true(has_remark(result, "stopped early"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gpu_that_agrees_is_run_once_and_named),
        cmocka_unit_test(what_hangs_when_emulated_is_never_launched),
        cmocka_unit_test(a_fault_on_the_gpu_is_translated),
        cmocka_unit_test(without_lifting_the_budget_alone_judges),
        cmocka_unit_test(the_full_size_is_compared_with_the_native_original),
        cmocka_unit_test(at_full_size_only_a_gross_difference_is_a_bug),
        cmocka_unit_test(a_slow_reference_is_kept_until_its_inputs_change),
        cmocka_unit_test(a_timeout_while_explaining_leaves_the_verdict),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
