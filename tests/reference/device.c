/* tests/reference/device.c: the device, driven with plain PTX and no case file. */
#include "reference/device/device.h"

#include <math.h>

#include "reference/device/arrays.h"
#include "tests/ptx/text.h"
#include "tests/test.h"

enum { COUNT = 100, BYTES = COUNT * sizeof(float), DIVIDE_LINE = 12, STORE_LINE = 13 };

/* y[i / stride] = x[i] / divisor, for each thread i below n. */
static const char divide[] =
    ".version 9.0\n.target sm_90\n.address_size 64\n"
    ".visible .entry divide(.param .u64 y, .param .u64 x, .param .f32 divisor, .param .u32 n,\n"
    "                       .param .u32 stride) {\n"
    "  .reg .pred %p; .reg .b32 %r<6>; .reg .b64 %a<4>; .reg .f32 %f<2>;\n"
    "  .loc 1 11 1\n"
    "  mov.u32 %r0, %ctaid.x; mov.u32 %r1, %ntid.x; mov.u32 %r2, %tid.x;\n"
    "  mad.lo.s32 %r3, %r0, %r1, %r2; ld.param.u32 %r4, [n]; setp.ge.u32 %p, %r3, %r4;\n"
    "  @%p bra done;\n"
    "  .loc 1 12 1\n"
    "  ld.param.u64 %a0, [x]; mul.wide.u32 %a1, %r3, 4; add.u64 %a0, %a0, %a1;\n"
    "  ld.global.f32 %f0, [%a0]; ld.param.f32 %f1, [divisor]; div.rn.f32 %f0, %f0, %f1;\n"
    "  .loc 1 13 1\n"
    "  ld.param.u32 %r5, [stride]; div.u32 %r3, %r3, %r5;\n"
    "  ld.param.u64 %a2, [y]; mul.wide.u32 %a3, %r3, 4; add.u64 %a2, %a2, %a3;\n"
    "  st.global.f32 [%a2], %f0;\n"
    "done:\n"
    "  ret;\n"
    "}\n"
    ".file 1 \"/src/divide.cu\"\n";

static struct ug_arena arena;
static struct ug_run_options options;
static struct ug_run run;
static struct ug_error err;
static struct ug_emulator device;
static const struct ug_function *kernel;
static uint64_t x, y;

/* x[i] is i + 1, and y is unwritten. */
static void open_device(struct ug_run_options chosen)
{
    const struct ug_program *program = load_text(&arena, divide, &err);
    assert_non_null(program);
    kernel = ug_unit_kernel(program, NULL, "divide");
    options = chosen;
    options.limits = (struct ug_limits){{65535, 65535, 65535}, 1024, 1024, 1000};
    ug_emulator_open(&device, program, NULL, 0, &options, &run, &err);
    x = ug_emulator_allocate(&device, BYTES);
    y = ug_emulator_allocate(&device, BYTES);
    float values[COUNT];
    for (int i = 0; i < COUNT; i++)
        values[i] = (float)(i + 1);
    ug_emulator_write(&device, UG_HOST_STREAM, x, values, BYTES);
}

static int free_all(void **state)
{
    (void)state;
    ug_run_free(&run);
    ug_arena_free(&arena);
    return 0;
}

static void launch(uint32_t stream, uint32_t threads, uint32_t n, uint32_t stride)
{
    float divisor = 3;
    ug_emulator_launch(
        &device, stream,
        (struct ug_launch_request){kernel,
                                   {2, 1, 1},
                                   {threads, 1, 1},
                                   .arguments = (const void *[]){&y, &x, &divisor, &n, &stride}});
}

static struct ug_array read_y(void)
{
    struct ug_array array;
    struct ug_view view = {.type = UG_FLOAT, .stride = sizeof(float), .count = COUNT};
    assert_true(ug_emulator_read_array(&device, y, &view, "y", &array, NULL));
    return array;
}

static void assert_closes_with(enum ug_cause cause, int line, const char *words)
{
    assert_true(ug_emulator_close(&device));
    assert_int_equal(run.findings.count, 1);
    assert_int_equal(run.findings.items->cause, cause);
    assert_int_equal(run.findings.items->place.line, line);
    if (!strstr(run.findings.items->message, words))
        fail_msg("\"%s\" lacks \"%s\"", run.findings.items->message, words);
}

TEST(ptx_is_loaded_fed_launched_and_read_back)
{
    float got[COUNT] = {0};
    open_device((struct ug_run_options){.check = true});
    launch(UG_HOST_STREAM, 64, COUNT, 1);
    ug_emulator_read(&device, UG_HOST_STREAM, got, y, BYTES);
    ug_emulator_free(&device, y);
    assert_true(ug_emulator_close(&device));
    assert_int_equal(run.findings.count, 0);
    assert_int_equal(run.facts.launches, 1);
    for (int i = 0; i < COUNT; i++)
        assert_true(got[i] == (float)(i + 1) / 3);
}

TEST(wide_values_last_through_copies_and_launches)
{
    open_device((struct ug_run_options){UG_SYSTEM_MPFR, .precision = 127});
    launch(UG_HOST_STREAM, 64, COUNT, 1);
    ug_emulator_copy(&device, UG_HOST_STREAM, x, y, BYTES);
    launch(UG_HOST_STREAM, 64, COUNT, 1);
    struct ug_array ninths = read_y();
    assert_true(ug_emulator_close(&device));
    for (int i = 0; i < COUNT; i++)
        assert_true(fabs(fma(ug_array_at(&ninths, i), 9, -(i + 1)) + 9 * ninths.tail[i]) < 1e-29);
}

TEST(what_no_thread_stored_is_flagged)
{
    open_device((struct ug_run_options){.check = true});
    launch(UG_HOST_STREAM, 32, COUNT, 1);
    struct ug_array array = read_y();
    assert_true(ug_emulator_close(&device));
    assert_int_equal(array.flags[63], 0);
    assert_int_equal(array.flags[64], UG_UNWRITTEN);
}

TEST(a_race_has_its_line)
{
    open_device((struct ug_run_options){.check = true});
    launch(UG_HOST_STREAM, 64, COUNT, 2);
    assert_closes_with(UG_CAUSE_RACE, STORE_LINE, "element 0 of an allocation is written");
}

TEST(nothing_is_done_after_an_overrun)
{
    float untouched = -1;
    open_device((struct ug_run_options){0});
    launch(UG_HOST_STREAM, 64, COUNT + 1, 2);
    launch(UG_HOST_STREAM, 64, COUNT, 1);
    ug_emulator_read(&device, UG_HOST_STREAM, &untouched, y, sizeof untouched);
    assert_closes_with(UG_CAUSE_OUT_OF_BOUNDS, DIVIDE_LINE, "only 100 elements");
    assert_int_equal(run.facts.launches, 1);
    assert_true(untouched == -1);
}

TEST(a_copy_is_held_to_its_bounds)
{
    open_device((struct ug_run_options){0});
    ug_emulator_copy(&device, UG_HOST_STREAM, y + 4, x, BYTES);
    assert_closes_with(UG_CAUSE_OUT_OF_BOUNDS, 0, "is written, but it has only 400");
}

TEST(a_second_free_is_a_fault)
{
    open_device((struct ug_run_options){0});
    ug_emulator_free(&device, x);
    ug_emulator_free(&device, x);
    assert_closes_with(UG_CAUSE_OUT_OF_BOUNDS, 0, "freed a second time");
}

TEST(a_launch_that_a_gpu_refuses_is_refused)
{
    open_device((struct ug_run_options){0});
    launch(UG_HOST_STREAM, 1025, COUNT, 1);
    assert_closes_with(UG_CAUSE_LAUNCH, 0, "1025 threads");
}

struct counts {
    int blocks, warp_accesses, lanes[2];
};

static void count_block(void *self)
{
    ((struct counts *)self)->blocks++;
}

static void count_access(void *self, const struct ug_access *access)
{
    struct counts *counts = self;
    counts->warp_accesses++;
    counts->lanes[access->kind == UG_WRITE] += __builtin_popcount(access->mask);
}

TEST(any_listener_hears_every_access_a_warp_at_a_time)
{
    static const struct ug_listener counter = {.block_begins = count_block, .access = count_access};
    struct counts counts = {0};
    open_device((struct ug_run_options){.threads = 4});
    ug_listen(&device.machine.audience, &counter, NULL, &counts);
    launch(UG_HOST_STREAM, 64, COUNT, 1);
    assert_true(ug_emulator_close(&device));
    assert_memory_equal(&counts, (&(struct counts){2, 2 * 4, {COUNT, COUNT}}), sizeof counts);
}

TEST(work_on_a_stream_precedes_only_what_has_waited_for_it)
{
    open_device((struct ug_run_options){0});
    struct ug_streams *streams = &device.streams;
    struct ug_moment written = ug_stream_record(streams, UG_HOST_STREAM);
    launch(1, 64, COUNT, 1);
    struct ug_moment first = ug_stream_record(streams, 1);
    ug_emulator_copy(&device, 1, x, y, BYTES);
    struct ug_moment second = ug_stream_record(streams, 1);
    assert_true(ug_stream_follows(streams, 2, written) && ug_stream_follows(streams, 1, second));
    assert_false(ug_stream_follows(streams, 2, first));
    ug_stream_wait(streams, 2, first);
    assert_true(ug_stream_follows(streams, 2, first));
    assert_false(ug_stream_follows(streams, 2, second) || ug_stream_follows(streams, 3, first));
    ug_stream_wait(streams, UG_HOST_STREAM, ug_stream_record(streams, 2));
    assert_true(ug_stream_follows(streams, 3, first));
    assert_false(ug_stream_follows(streams, UG_HOST_STREAM, second));
    assert_true(ug_emulator_close(&device));
}

#define WITH_CLEANUP(test) cmocka_unit_test_teardown(test, free_all)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_CLEANUP(ptx_is_loaded_fed_launched_and_read_back),
        WITH_CLEANUP(wide_values_last_through_copies_and_launches),
        WITH_CLEANUP(what_no_thread_stored_is_flagged),
        WITH_CLEANUP(a_race_has_its_line),
        WITH_CLEANUP(nothing_is_done_after_an_overrun),
        WITH_CLEANUP(a_copy_is_held_to_its_bounds),
        WITH_CLEANUP(a_second_free_is_a_fault),
        WITH_CLEANUP(a_launch_that_a_gpu_refuses_is_refused),
        WITH_CLEANUP(any_listener_hears_every_access_a_warp_at_a_time),
        WITH_CLEANUP(work_on_a_stream_precedes_only_what_has_waited_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
