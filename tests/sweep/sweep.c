#include <math.h>

#include "harness/sweep/points.h"
#include "harness/sweep/sweep.h"
#include "tests/folder.h"
#include "tests/side.h"

static const struct ug_interval everything = {-INFINITY, INFINITY};

static struct ug_sweep_request request_for(const char *expression)
{
    return (struct ug_sweep_request){.text = {expression, NULL, UG_FLOAT, {"/"}},
                                     everything,
                                     everything,
                                     .budget = NAN,
                                     .samples = 2048,
                                     .device = UG_DEVICE_EMULATED,
                                     .jobs = 1,
                                     .timeout = 600};
}

static struct ug_sweep run(struct folder *folder, struct ug_sweep_request request)
{
    struct ug_sweep sweep;
    ug_sweep(&request, &sweep);
    ug_arena_adopt(&folder->arena, &sweep.arena);
    return sweep;
}

static void assert_verdict(const struct ug_sweep *sweep, enum ug_verdict verdict)
{
    if (sweep->verdict != verdict)
        fail_msg("%s: %s", ug_verdict_name(sweep->verdict), sweep->error.message);
}

TEST(ranks_follow_the_order_of_the_values)
{
    for (enum ug_type type = UG_HALF; type <= UG_DOUBLE; type++) {
        uint64_t one = ug_rank_of(type, 1), zero = ug_rank_of(type, 0);
        assert_true(ug_value_at(type, one + 1) == 1 + ug_ulp(type, 1));
        assert_true(ug_value_at(type, zero - 2) == -ug_ulp(type, 0));
        assert_int_equal(ug_binade_of(type, 1.5), ug_binade_of(type, 0.75) + 1);
        assert_int_equal(ug_binade_of(type, NAN), ug_binade_count(type) - 1);
    }
    struct ug_span span = ug_span_of(UG_FLOAT, (struct ug_interval){0.1, 0.1});
    assert_true(span.first == span.last + 1);
}

TEST(samples_reach_every_binade_and_stay_in_range)
{
    struct ug_arena *arena = &((struct folder *)*state)->arena;
    struct ug_domain domain = {UG_DOUBLE, ug_span_of(UG_DOUBLE, everything),
                               ug_span_of(UG_DOUBLE, (struct ug_interval){3, 5})};
    struct ug_points points = ug_sample_points(arena, &domain, 8192);
    struct ug_points near = ug_points_around(arena, &domain, points, 1000, 0);
    bool seen[4096] = {false};
    UG_EACH (point, points) {
        seen[ug_binade_of(UG_DOUBLE, point->x)] = true;
        assert_true(point->y >= 3 && point->y <= 5);
    }
    assert_null(memchr(seen + 1, false, sizeof seen - 1));
    assert_true(near.count > 900);
    UG_EACH (point, near)
        assert_true(point->y >= 3 && point->y <= 5);
}

/* x * x * x is exact in a __float128, whatever the float. */
TEST(a_small_range_is_swept_whole_and_exactly)
{
    struct ug_sweep_request request = request_for("x * x * x");
    request.x = (struct ug_interval){1.25, 1.25 + 2000 * 0x1p-23};
    request.budget = 0.75;
    double worst = 0, worst_x = 0;
    uint64_t over = 0;
    for (int k = 0; k <= 2000; k++) {
        float x = 1.25f + (float)k * 0x1p-23f;
        double error = fabs((double)((__float128)x * x * x - x * x * x)) * 0x1p23;
        over += error > request.budget;
        worst_x = error > worst ? x : worst_x;
        worst = fmax(worst, error);
    }
    struct ug_sweep sweep = run(*state, request);
    assert_verdict(&sweep, UG_DRIFT);
    assert_true(sweep.exhaustive && !sweep.device);
    assert_int_equal(sweep.total.tested, 2001);
    assert_int_equal(sweep.total.over_budget, over);
    assert_true(sweep.total.worst.ulp == worst && sweep.total.worst.x == worst_x);
}

/* 0.1f is 0.1 + 1.49e-9, and floats near 0.1 are 2^-27 apart. */
TEST(a_literal_stands_for_its_decimal_text)
{
    struct ug_sweep_request request = request_for("x * (0.2f / 2)");
    request.x = (struct ug_interval){1, 1};
    struct ug_sweep sweep = run(*state, request);
    assert_verdict(&sweep, UG_PASS);
    assert_true(fabs(sweep.total.worst.ulp - 0.2) < 1e-12);
}

TEST(a_correctly_rounded_operation_of_two_doubles_is_within_half_an_ulp)
{
    struct ug_sweep_request request = request_for("x / y");
    request.text.type = UG_DOUBLE;
    request.budget = 0.5;
    struct ug_sweep sweep = run(*state, request);
    assert_verdict(&sweep, UG_PASS);
    assert_true(sweep.has_y && !sweep.exhaustive && sweep.total.worst.ulp > 0.49);
}

/* At 127 bits the reference would be 0 too, and the error would seem to be none. */
TEST(cancellation_raises_the_precision_of_the_reference)
{
    struct ug_sweep_request request = request_for("((1 + x) - 1) / x");
    request.x = (struct ug_interval){0x1p-140, 0x1p-130};
    struct ug_sweep sweep = run(*state, request);
    assert_verdict(&sweep, UG_PASS);
    assert_true(sweep.total.worst.ulp == 0x1p23);
    request.precision = 127;
    sweep = run(*state, request);
    assert_verdict(&sweep, UG_UNDECIDED);
}

static const char library[] =
    "#define THIRD (1.0f / 3)\n"
    "namespace series {\n"
    "struct pair { float x, square; };\n"
    "__device__ float operator*(pair p, float c) { return p.x * p.square * c; }\n"
    "__device__ const float sign = -0.5f;\n"
    "__device__ float sine(float x) { return fmaf(pair{x, __fmul_rn(x, x)} * THIRD, sign, x); }\n"
    "}\n"
    "void unrelated(float *angle) { sincosf(*angle, angle, angle); }\n"
    "int main() { return 0; }\n";

static struct ug_sweep_request request_for_sine(struct folder *folder)
{
    struct ug_sweep_request request = request_for("series::sine(x)");
    UG_PUSH(&folder->arena, request.text.code.files, put_text(folder, "sine.cu", library));
    return request;
}

TEST(a_users_function_is_judged_against_what_it_stands_for)
{
    struct ug_sweep_request request = request_for_sine(*state);
    request.text.reference = "sin(x)";
    request.x = (struct ug_interval){0, 1};
    struct ug_sweep sweep = run(*state, request);
    assert_verdict(&sweep, UG_PASS);
    assert_true(sweep.total.worst.x == 1);
    assert_true(fabs(sweep.total.worst.ulp - (sin(1) - 5.0 / 6) * 0x1p24) < 1);
}

/* The GPU's own kernels, run by the executor over one block's worth of floats. */
TEST(the_filter_finds_the_input_that_mpfr_finds)
{
    struct folder *folder = *state;
    struct ug_arena *arena = &folder->arena;
    struct ug_sweep_request request = request_for_sine(folder);
    request.x = (struct ug_interval){1.5, 1.5 + 2000 * 0x1p-23};
    struct ug_sweep sweep = run(folder, request);
    assert_verdict(&sweep, UG_PASS);

    struct ug_toolchain tools;
    struct ug_code code;
    struct ug_error err;
    assert_true(ug_toolchain_find(arena, &tools, &err));
    assert_true(ug_sweep_code(arena, &tools, &sweep.request.text, true, (struct ug_deadline){0},
                              &code, &err));
    code.run = "ug_filter_plan({0xbfc00000, 0xbfc00000 + 2000, 0, 0, 0, 1}, (ug_tally *)counts, x, "
               "y, got, want);";
    struct ug_job job = {0};
    const char *names[] = {"x", "y", "got", "want", "counts"};
    for (size_t b = 0; b < UG_COUNT(names); b++) {
        enum ug_type type = b < 3 ? UG_FLOAT : b == 3 ? UG_DOUBLE : UG_UINT64;
        size_t count = (size_t)4 * UG_SWEEP_CELLS, size = ug_types[type].size;
        UG_PUSH(arena, job.buffers,
                (struct ug_buffer){names[b], type, .count = count, size,
                                   .bytes = ug_alloc(arena, count * size)});
        UG_PUSH(arena, job.outputs, (struct ug_view){b, type, 0, size, count});
    }
    struct side port = {.loaded = {.code = {[UG_PORT] = code},
                                   .jobs = {[UG_PORT] = job},
                                   .limits = {{65536, 1, 1}, 1024, 4096, 1000000}}};
    struct ug_run result = {0};
    bool ran = open_loaded_side(&port, UG_PORT, &err) &&
               run_side(&port, (struct ug_run_options){.shipping = true}, &result, &err);
    close_side(&port);
    if (!ran || !result.outputs) {
        fail_msg("%s:%d: %s", err.file, err.line, err.message);
        return;
    }
    assert_int_equal(ug_array_bits(&result.outputs[UG_SWEEP_COUNTS], 0xbfc), 2001);
    assert_true(ug_array_at(&result.outputs[UG_SWEEP_X], 0xbfc) == sweep.total.worst.x);
    assert_true(fabs(ug_array_at(&result.outputs[UG_SWEEP_WANT], 0xbfc) - sweep.total.worst.want) <
                1e-15);
    ug_run_free(&result);
}

TEST(a_reference_made_of_bit_tricks_is_undecided)
{
    struct ug_sweep sweep = run(
        *state, request_for("1.5f * __int_as_float(0x5f3759df - (__float_as_int(3 * x) >> 1))"));
    assert_verdict(&sweep, UG_UNDECIDED);
    assert_non_null(strstr(sweep.remarks.items[sweep.remarks.count - 1], "--against"));
}

TEST(a_bad_request_is_an_error_that_names_the_cause)
{
    struct ug_sweep sweep = run(*state, request_for("expf(t)"));
    assert_says(&sweep.error, "must have an argument x");
    sweep = run(*state, request_for("epxf(x)"));
    assert_verdict(&sweep, UG_ERROR);
    assert_says(&sweep.error, "in the expression");
    assert_says(&sweep.error, "epxf");
    struct ug_sweep_request request = request_for("x");
    request.x = (struct ug_interval){0.1, 0.1};
    sweep = run(*state, request);
    assert_says(&sweep.error, "the range holds no float");
}

TEST(a_gpu_sweeps_every_float)
{
    struct ug_sweep_request request = request_for("1.0f / x");
    request.device = UG_DEVICE_GPU;
    request.budget = 0.5;
    struct ug_sweep sweep = run(*state, request);
    if (sweep.verdict == UG_ERROR && sweep.error.cause == UG_CAUSE_NO_GPU)
        skip();
    assert_verdict(&sweep, UG_PASS);
    assert_true(sweep.exhaustive && sweep.total.worst.ulp > 0.49999);
    assert_int_equal(sweep.total.tested, 1ULL << 32);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_follow_the_order_of_the_values),
        cmocka_unit_test(samples_reach_every_binade_and_stay_in_range),
        cmocka_unit_test(a_small_range_is_swept_whole_and_exactly),
        cmocka_unit_test(a_literal_stands_for_its_decimal_text),
        cmocka_unit_test(a_correctly_rounded_operation_of_two_doubles_is_within_half_an_ulp),
        cmocka_unit_test(cancellation_raises_the_precision_of_the_reference),
        cmocka_unit_test(a_users_function_is_judged_against_what_it_stands_for),
        cmocka_unit_test(the_filter_finds_the_input_that_mpfr_finds),
        cmocka_unit_test(a_reference_made_of_bit_tricks_is_undecided),
        cmocka_unit_test(a_bad_request_is_an_error_that_names_the_cause),
        cmocka_unit_test(a_gpu_sweeps_every_float),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
