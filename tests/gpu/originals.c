/* Originals as people write them. Each computes x / 3 in its own way, and is checked end to end
 * against one port: a pass needs its twin to equal both the port and its own native run. */
#include "harness/check/check.h"
#include "tests/gpu/bench.h"

#define F "void f(float *y, const float *x, int n)\n"
#define EACH "for (int i = 0; i < n; i++) "

static struct ug_result check(struct folder *folder, const char *sources, const char *port,
                              const char *run)
{
    put_text(folder, "port.cu", port);
    const char *yaml = ug_format(&folder->arena,
                                 "params: {n: 8}\nbuffers:\n  x: {type: float, count: n, fill: "
                                 "\"uniform(1, 2)\"%1$s}\n  y: {type: float, count: n%1$s}\n"
                                 "check: {y: {ulp: 16}}\nport:\n  source: port.cu\n  run: "
                                 "%2$s\noriginal:\n  source: [%3$s]\n  run: f(y, x, n);\n",
                                 strstr(run, "<<<") ? "" : ", memory: host", run, sources);
    struct ug_result result;
    ug_check(ug_case_open(&folder->arena, put_text(folder, "case.yaml", yaml)),
             &(struct ug_case_choice){0}, &(struct ug_check_options){UG_DEVICE_EMULATED}, &result);
    ug_arena_adopt(&folder->arena, &result.arena);
    return result;
}

#define KERNEL                                                                                     \
    "__global__ void third(float *y, const float *x) { y[threadIdx.x] = x[threadIdx.x] / 3; }\n"

static struct ug_result check_original(struct folder *folder, const char *name, const char *text)
{
    put_text(folder, name, text);
    return check(folder, name, KERNEL, "third<<<1, n>>>(y, x);");
}

static void assert_passed(struct ug_result result)
{
    if (result.verdict != UG_PASS)
        fail_msg("%s: %s", ug_verdict_name(result.verdict), result.findings.items[0].message);
}

TEST(variable_length_arrays_work)
{
    assert_passed(check_original(
        *state, "rows.c",
        "#include <stdlib.h>\n"
        "#include <string.h>\n"
        "static void sum(int n, int m, const float a[n][m], float r[n]);\n"
        "void unused(int n, double q[n][n]) { q[0][0] = 1; }\n"
        "static void sum(int n, int m, const float a[n][m], float r[n])\n"
        "{ " EACH "for (int j = 0; j < m; j++) r[i] += a[i][j] / 3; }\n" F
        "{ int m = 2; float t[n], u[n][m][3];\n"
        "  float (*p)[m] = malloc(sizeof(float[n][m])), (*q)[m] = malloc(n * sizeof *q);\n"
        "  memset(t, 0, sizeof t);\n"
        "  " EACH "u[i][1][2] = x[i];\n"
        "  " EACH "{ p[i][0] = u[i][1][2] / 2; q[i][0] = q[i][1] = p[i][0]; }\n"
        "  sum(n, m, (float (*)[m])q, t);\n"
        "  for (size_t i = 0; i < sizeof(t) / sizeof(t[0]); i++) y[i] = t[i];\n"
        "  free(p); free(q); }\n"));
    assert_passed(check_original(
        *state, "rows.cpp", F "{ float t[n]; " EACH "t[i] = x[i]; " EACH "y[i] = t[i] / 3; }\n"));
}

TEST(old_style_definitions_and_undeclared_calls_work)
{
    assert_passed(check_original(*state, "old.c",
                                 "double part();\n"
                                 "int offset; int offset;\n"
                                 "f(y, x, n) float *y, *x;\n"
                                 "{ register int i; for (i = 0; i < n; i++) y[i] = "
                                 "part(fabs(x[i]), 3) + offset; return 0; }\n"
                                 "double part(v, d) double v; int d; { return v / d; }\n"));
}

TEST(c_keeps_its_own_conversions)
{
    assert_passed(check_original(
        *state, "loose.c",
        "#include <math.h>\n"
        "#include <stdlib.h>\n"
        "struct box { void *data; int class; };\n"
        "typedef enum { ONE = 1, TWO } count;\n"
        "static float at(const float *p, int i) { return p[i]; }\n"
        "static void *room(size_t size) { return malloc(size); }\n" F
        "{ float *new = room(n * sizeof *new); struct box box = {new, 1}; count c = 2; c++;\n"
        "  long double pair[2] = {0, 1.0L / c};\n"
        "  " EACH "{ new[i] = x[i]; y[i] = fabsl(at(box.data, i) * pair[1]) + abs(x[i] / 4); }\n"
        "  free(new); }\n"));
}

TEST(globals_and_statics_are_initialised_by_running_code)
{
    assert_passed(check_original(
        *state, "globals.cpp",
        "#include <cmath>\n"
        "#include <vector>\n"
        "const double pi = 4 * atan(1.0);\n"
        "static std::vector<float> copy;\n"
        "std::vector<double> weights(3, 1.0 / 3);\n"
        "namespace k { constexpr float third = 1.0f / 3; constexpr int N = int(1 / third + 0.5f); "
        "int zeros[N]; }\n"
        "extern const float table[];\n"
        "const float table[] = {1.f / 3, 2 * k::third};\n"
        "float kept() { static std::vector<float> once(2, 1.f / 3); return once[1]; }\n" F
        "{ copy.assign(x, x + n);\n"
        "  " EACH "y[i] = copy[i] * (weights[2] + table[0] + table[1] + kept()) / 5 * sin(pi / 2) "
        "+ k::zeros[2]; }\n"));
}

TEST(virtual_functions_and_defaulted_destructors_work)
{
    assert_passed(check_original(
        *state, "virtual.cpp",
        "struct Law { virtual float apply(float) const = 0; virtual ~Law() = default; };\n"
        "struct Third : Law { float apply(float v) const override { return v / 3; } };\n" F
        "{ Law *law = new Third; " EACH "y[i] = law->apply(x[i]); delete law; }\n"));
}

TEST(a_port_may_include_the_exceptions_that_come_with_cub)
{
    put_text(*state, "plain.c", F "{ " EACH "y[i] = x[i] / 3; }\n");
    assert_passed(check(*state, "plain.c", "#include <thrust/system/system_error.h>\n" KERNEL,
                        "third<<<1, n>>>(y, x);"));
}

TEST(static_members_work)
{
    assert_passed(check_original(
        *state, "members.cpp",
        "struct Model { static int calls; static const float w[2]; static constexpr float half = "
        "0.5f;\n"
        "  float apply(float v) const { calls++; return v * (w[0] + w[1]) * half; } };\n"
        "int Model::calls;\n"
        "const float Model::w[2] = {1.f / 3, 1.f / 3};\n" F "{ int w = 1; " EACH
        "y[i] = Model().apply(x[i]) * w; y[0] *= Model::calls / n; }\n"));
}

TEST(complex_numbers_streams_and_exceptions_work)
{
    assert_passed(check_original(*state, "complex.cpp",
                                 "#include <complex>\n"
                                 "#include <iostream>\n"
                                 "#include <stdexcept>\n"
                                 "using namespace std;\n" F
                                 "{ if (n < 0) throw runtime_error(\"negative\");\n"
                                 "  try { cout << \"n = \" << n << endl;\n"
                                 "#pragma omp parallel for\n"
                                 "    " EACH "{ complex<float> z(x[i]); z *= polar(1.0f, 0.5f); "
                                 "y[i] = abs(z / complex<float>(0, 3)); }\n"
                                 "  } catch (const exception &e) { cerr << e.what(); } }\n"));
}

TEST(containers_keep_their_order_through_insertion_and_removal)
{
    assert_passed(check_original(
        *state, "containers.cpp",
        "#include <list>\n"
        "#include <map>\n"
        "#include <memory>\n"
        "#include <string>\n"
        "#include <unordered_map>\n" F "{ std::map<int, float> sorted; std::unordered_map<int, "
        "float> hashed; std::list<float> queue;\n"
        "  auto divisor = std::make_shared<float>((std::string(\"ab\") + \"c\").size());\n"
        "  for (int k = 0; k < 101; k++) sorted[k * 37 % 101] = x[k * 37 % 101 % n];\n"
        "  for (int k = 0; k < 101; k++) if (k * 13 % 101 / n != 5) sorted.erase(k * 13 % 101);\n"
        "  for (auto at = sorted.rbegin(); at != sorted.rend(); ++at) "
        "queue.push_front(at->second);\n"
        "  for (auto &entry : sorted) { hashed[hashed.size()] = (entry.second + queue.front()) / "
        "2; queue.pop_front(); }\n"
        "  " EACH "y[i] = hashed[i] / *divisor; }\n"));
}

TEST(several_files_keep_their_static_names_apart)
{
    put_text(*state, "a.c",
             "static float scale(float v) { return v / 6; }\nfloat doubled(float);\nint main(void) "
             "{}\n" F "{ " EACH "y[i] = scale(doubled(x[i])); }\n");
    put_text(*state, "b.c",
             "static float scale(float v) { return 2 * v; }\nfloat doubled(float v) { return "
             "scale(v); }\nint main(void) {}\n");
    assert_passed(check(*state, "a.c, b.c", KERNEL, "third<<<1, n>>>(y, x);"));
}

TEST(files_may_share_a_header_that_has_no_guard)
{
    put_text(*state, "bare.h", "struct ratio { float by; };\nfloat part(struct ratio, float);\n");
    put_text(*state, "user.c",
             "#include \"bare.h\"\n" F "{ struct ratio r = {3}; " EACH "y[i] = part(r, x[i]); }\n");
    put_text(*state, "part.c",
             "#include \"bare.h\"\nfloat part(struct ratio r, float v) { return v / r.by; }\n");
    assert_passed(check(*state, "user.c, part.c", KERNEL, "third<<<1, n>>>(y, x);"));
}

TEST(an_original_in_a_cuda_file_takes_its_host_branch)
{
    assert_passed(check_original(*state, "both.cu",
                                 "__host__ __device__ float part(float v) {\n#ifdef "
                                 "__CUDA_ARCH__\n  return v;\n#else\n  return v / 3;\n#endif\n}\n" F
                                 "{ " EACH "y[i] = part(x[i]); }\n"));
}

TEST(c_has_its_own_complex_numbers_initialisers_and_jumps)
{
    assert_passed(check_original(
        *state, "c99.c",
        "#include <complex.h>\nstruct pair { float a, b; };\n"
        "static int skip(int n) { if (n) goto end; int k = 3; n = k; end: return n; }\n" F
        "{ struct pair p = {.b = skip(0), .a = 1}; " EACH "y[i] = cabs(x[i] * I) / p.b; }\n"));
}

TEST(a_host_wrapper_is_examined_with_its_launch)
{
    const char *port =
        KERNEL "void wrapper(float *y, const float *x, int n, int threads) {\n"
               "  float *d; cudaMalloc(&d, n * sizeof *d);\n"
               "  cudaMemcpy(d, x, n * sizeof *d, cudaMemcpyHostToDevice);\n"
               "  third<<<1, threads>>>(d, d);\n"
               "  cudaMemcpy(y, d, n * sizeof *d, cudaMemcpyDeviceToHost); cudaFree(d); }\n";
    put_text(*state, "plain.c", F "{ " EACH "y[i] = x[i] / 3; }\n");
    assert_passed(check(*state, "plain.c", port, "wrapper(y, x, n, n);"));
    struct ug_result result = check(*state, "plain.c", port, "wrapper(y, x, n, n + 1);");
    assert_int_equal(result.verdict, UG_BUG);
    assert_int_equal(result.findings.items[0].cause, UG_CAUSE_OUT_OF_BOUNDS);
}

TEST(a_wrapper_may_ask_about_the_device_and_pass_objects_that_copy_themselves)
{
    const char *port =
        "struct Divisor { double d; __host__ __device__ Divisor(const Divisor &o) : d(o.d) {} "
        "Divisor(int v) : d(v) {} };\n"
        "template <class T> __global__ void part(char on, Divisor by, T *v) { v[threadIdx.x] /= "
        "T(by.d * on); }\n"
        "void wrapper(float *y, const float *x, int n) {\n"
        "  cudaDeviceProp device; cudaGetDeviceProperties(&device, 0);\n"
        "  int grid, block; cudaOccupancyMaxPotentialBlockSize(&grid, &block, part<float>);\n"
        "  float *d; cudaMalloc(&d, n * sizeof *d); cudaMemcpy(d, x, n * sizeof *d, "
        "cudaMemcpyDefault);\n"
        "  part<float><<<1, min(n, min(block, device.maxThreadsDim[0]))>>>(1, 3, d);\n"
        "  cudaMemcpy(y, d, n * sizeof *d, cudaMemcpyDefault); }\n";
    put_text(*state, "plain.c", F "{ " EACH "y[i] = x[i] / 3; }\n");
    assert_passed(check(*state, "plain.c", port, "wrapper(y, x, n);"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(variable_length_arrays_work),
        cmocka_unit_test(old_style_definitions_and_undeclared_calls_work),
        cmocka_unit_test(c_keeps_its_own_conversions),
        cmocka_unit_test(globals_and_statics_are_initialised_by_running_code),
        cmocka_unit_test(virtual_functions_and_defaulted_destructors_work),
        cmocka_unit_test(a_port_may_include_the_exceptions_that_come_with_cub),
        cmocka_unit_test(static_members_work),
        cmocka_unit_test(complex_numbers_streams_and_exceptions_work),
        cmocka_unit_test(containers_keep_their_order_through_insertion_and_removal),
        cmocka_unit_test(several_files_keep_their_static_names_apart),
        cmocka_unit_test(files_may_share_a_header_that_has_no_guard),
        cmocka_unit_test(an_original_in_a_cuda_file_takes_its_host_branch),
        cmocka_unit_test(c_has_its_own_complex_numbers_initialisers_and_jumps),
        cmocka_unit_test(a_host_wrapper_is_examined_with_its_launch),
        cmocka_unit_test(a_wrapper_may_ask_about_the_device_and_pass_objects_that_copy_themselves),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
