/* The port on a real GPU. Without one, only the first test runs. */
#include "tests/gpu/bench.h"

enum { ILLEGAL_ADDRESS = 700 };

static const char kernels[] =
    "__global__ void twice(float *y, const float *x) { y[threadIdx.x] = 2 * x[threadIdx.x]; }\n"
    "void wrapper(float *y, const float *x, int threads) {\n"
    "    float *d;\n"
    "    cudaMalloc(&d, 16);\n"
    "    cudaMemcpy(d, x, 16, cudaMemcpyHostToDevice);\n"
    "    twice<<<1, threads>>>(d, d);\n"
    "    cudaGetLastError();\n"
    "    cudaMemcpy(y, d, 16, cudaMemcpyDeviceToHost);\n"
    "    cudaFree(d);\n"
    "}\n"
    "__device__ int calls;\n"
    "__global__ void counted(float *y) { y[0] = ++calls; }\n";

static const char host_accesses[] = "twice<<<1, 4>>>(y, x); float *rest = y + 1; rest[0] += "
                                    "std::max(x[3], *x); *y = ((float2 *)y)[1].y;\n"
                                    "    (y + 2)[0]++; twice<<<1, 1>>>(&y[3], &x[(int)x[0]]);";

static struct bench *open_port(struct folder *folder, const char *memory, const char *flags,
                               const char *run)
{
    put_text(folder, "port.cu", kernels);
    return open_case(
        folder,
        ug_format(&folder->arena,
                  "buffers:\n  x: {type: float, count: 4, fill: i + 1, memory: %1$s}\n  y: {type: "
                  "float, count: 4, memory: %1$s}\n"
                  "check: {y: {}}\nport:\n  source: port.cu\n  flags: %2$s\n  run: |\n    %3$s\n",
                  memory, flags, run));
}

static struct ug_native_run run_port(struct bench *bench, struct ug_native_options options)
{
    struct ug_device device;
    struct ug_native_run run = {0};
    if (!ug_device_find(bench->arena, &bench->tools, 0, &device, &bench->err)) {
        assert_int_equal(bench->err.cause, UG_CAUSE_NO_GPU);
        skip();
    }
    options.device = &device;
    assert_done(bench,
                ug_native_run(bench->arena, &bench->builds[UG_PORT], &options, &run, &bench->err));
    return run;
}

TEST(a_gpu_that_is_not_there_is_an_error_though_the_program_builds)
{
    struct bench *bench = open_port(*state, "device", "-O2", host_accesses);
    struct ug_device device = {999, "", "", "sm_90"};
    struct ug_native_run run;
    assert_false(ug_native_run(bench->arena, &bench->builds[UG_PORT],
                               &(struct ug_native_options){&device, 1}, &run, &bench->err));
    assert_says(&bench->err, "the GPU cannot be used");
    assert_false(ug_device_find(bench->arena, &bench->tools, 999, &device, &bench->err));
    assert_int_equal(bench->err.cause, UG_CAUSE_NO_GPU);
}

TEST(the_run_block_reads_and_writes_device_buffers)
{
    struct bench *bench = open_port(*state, "device", "-O2", host_accesses);
    assert_values(run_port(bench, (struct ug_native_options){.repeat = 1}).outputs, 8, 8, 7, 4);
}

TEST(a_wrapper_gets_host_buffers_in_every_run_under_load)
{
    struct bench *bench = open_port(*state, "host", "-O2", "wrapper(y, x, 4); y[0] += x[0]++;");
    struct ug_native_run run =
        run_port(bench, (struct ug_native_options){.repeat = 50, .load = true});
    assert_int_equal(run.finished, 50);
    assert_values(&run.outputs[49], 3, 4, 6, 8);
}

TEST(device_variables_start_afresh_in_every_run)
{
    struct bench *bench = open_port(*state, "device", "-O2", "counted<<<1, 1>>>(y);");
    assert_values(&run_port(bench, (struct ug_native_options){.repeat = 3}).outputs[2], 1, 0, 0, 0);
}

TEST(a_refused_launch_is_found_inside_a_wrapper_that_ignores_it)
{
    struct bench *bench =
        open_port(*state, "host", "--default-stream per-thread", "wrapper(y, x, 2000);");
    struct ug_native_run run = run_port(bench, (struct ug_native_options){.repeat = 1});
    assert_int_equal(run.end, UG_NATIVE_LAUNCH_FAILED);
    assert_place(run.place, "port.cu", 6);
}

TEST(a_fault_is_blamed_on_its_own_launch)
{
    struct bench *bench = open_port(
        *state, "device", "-O2",
        "twice<<<1, 4>>>(y, x);\n    twice<<<1, 4>>>(y, nullptr);\n    twice<<<1, 4>>>(y, x);");
    struct ug_native_run run = run_port(bench, (struct ug_native_options){.repeat = 1});
    assert_int_equal(run.end, UG_NATIVE_DEVICE_FAULT);
    assert_int_equal(run.code, ILLEGAL_ADDRESS);
    assert_place(run.place, "case.yaml", 10);
}

TEST(the_stack_limit_reaches_the_device)
{
    struct bench *bench =
        open_port(*state, "device", "-O2",
                  "size_t bytes; cudaDeviceGetLimit(&bytes, cudaLimitStackSize); y[0] = bytes;");
    assert_values(run_port(bench, (struct ug_native_options){.repeat = 1, .stack = 4096}).outputs,
                  4096, 0, 0, 0);
}

TEST(a_library_named_in_the_flags_is_linked)
{
    struct bench *bench = open_port(*state, "device", "-include cuda.h -lcuda",
                                    "cuMemsetD32((CUdeviceptr)y, 0x40000000, 3);");
    assert_values(run_port(bench, (struct ug_native_options){.repeat = 1}).outputs, 2, 2, 2, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gpu_that_is_not_there_is_an_error_though_the_program_builds),
        cmocka_unit_test(the_run_block_reads_and_writes_device_buffers),
        cmocka_unit_test(a_wrapper_gets_host_buffers_in_every_run_under_load),
        cmocka_unit_test(device_variables_start_afresh_in_every_run),
        cmocka_unit_test(a_refused_launch_is_found_inside_a_wrapper_that_ignores_it),
        cmocka_unit_test(a_fault_is_blamed_on_its_own_launch),
        cmocka_unit_test(the_stack_limit_reaches_the_device),
        cmocka_unit_test(a_library_named_in_the_flags_is_linked),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
