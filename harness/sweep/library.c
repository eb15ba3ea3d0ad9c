/* harness/sweep/library.c: CUDA's float functions, and the errors that NVIDIA documents. */
#include <fnmatch.h>
#include <math.h>

#include "base/parallel.h"
#include "harness/sweep/sweep.h"

/* From the CUDA C++ Programming Guide 13.0, "Mathematical Functions", and for rcp.approx the PTX
 * ISA. A bound counts from the correctly rounded result. A range of 0 to 0 is everything. */
static const struct bound {
    const char *expression;
    int ulps;
    struct ug_interval x, y;
    const char *reference;
} bounds[] = {
    // clang-format off
    {"1.0f / x", 0},       {"x / y", 0},         {"sqrtf(x)", 0},       {"rsqrtf(x)", 2},
    {"cbrtf(x)", 1},       {"rcbrtf(x)", 1},     {"hypotf(x, y)", 3},   {"rhypotf(x, y)", 2},
    {"expf(x)", 2},        {"exp2f(x)", 2},      {"exp10f(x)", 2},      {"expm1f(x)", 1},
    {"logf(x)", 1},        {"log2f(x)", 1},      {"log10f(x)", 2},      {"log1pf(x)", 1},
    {"sinf(x)", 2},        {"cosf(x)", 2},       {"tanf(x)", 4},        {"sinpif(x)", 1},
    {"cospif(x)", 1},      {"asinf(x)", 2},      {"acosf(x)", 2},       {"atanf(x)", 2},
    {"atan2f(x, y)", 3},   {"sinhf(x)", 3},      {"coshf(x)", 2},       {"tanhf(x)", 2},
    {"asinhf(x)", 3},      {"acoshf(x)", 4},     {"atanhf(x)", 3},      {"powf(x, y)", 4},
    {"erff(x)", 2},        {"erfcf(x)", 4},      {"erfinvf(x)", 2},     {"erfcinvf(x)", 4},
    {"erfcxf(x)", 4},      {"normcdff(x)", 5},   {"normcdfinvf(x)", 5}, {"tgammaf(x)", 5},
    {"fmodf(x, y)", 0},    {"remainderf(x, y)", 0}, {"fdimf(x, y)", 0}, {"logbf(x)", 0},
    {"cyl_bessel_i0f(x)", 6}, {"cyl_bessel_i1f(x)", 6},
    {"__frcp_rn(x)", 0},   {"__fsqrt_rn(x)", 0}, {"__frsqrt_rn(x)", 0},
    // clang-format on
    {"lgammaf(x)", 6, {-2.264, INFINITY}},
    {"lgammaf(x)", 6, {-INFINITY, -10.001}},
    {"j0f(x)", 9, {-8, 8}},
    {"j1f(x)", 9, {-8, 8}},
    {"y0f(x)", 9, {0, 8}},
    {"y1f(x)", 9, {0, 8}},
    {"__fdividef(x, y)", 2, .y = {0x1p-126, 0x1p126}},
    {"__logf(x)", 3, {2, INFINITY}},
    {"__logf(x)", 3, {0, 0.5}},
    {"({ float r; asm(\"rcp.approx.f32 %0, %1;\" : \"=f\"(r) : \"f\"(x)); r; })", 1,
     .reference = "1 / x"},
};

static struct ug_interval or_everything(struct ug_interval interval)
{
    return interval.low == interval.high ? (struct ug_interval){-INFINITY, INFINITY} : interval;
}

static void sweep_in_place(void *sweep)
{
    struct ug_sweep_request request = ((struct ug_sweep *)sweep)->request;
    ug_sweep(&request, sweep);
}

struct ug_sweep *ug_sweep_library(struct ug_arena *arena, const struct ug_sweep_request *model,
                                  const char *pattern, size_t *count)
{
    struct ug_sweep *sweeps = UG_NEW(arena, struct ug_sweep, UG_COUNT(bounds));
    struct ug_chore tasks[UG_COUNT(bounds)];
    *count = 0;
    for (const struct bound *bound = bounds; bound < bounds + UG_COUNT(bounds); bound++) {
        const char *name = ug_strndup(arena, bound->expression, strcspn(bound->expression, "("));
        if (pattern && fnmatch(pattern, name, 0) != 0)
            continue;
        struct ug_sweep_request *request = &sweeps[*count].request;
        *request = *model;
        request->text.expression = bound->expression;
        request->text.reference = bound->reference;
        request->text.type = UG_FLOAT;
        request->x = or_everything(bound->x);
        request->y = or_everything(bound->y);
        request->budget = bound->ulps + 0.5;
        request->jobs = 1;
        tasks[*count] = (struct ug_chore){sweep_in_place, &sweeps[*count]};
        ++*count;
    }
    ug_run_chores(tasks, *count, model->jobs);
    return sweeps;
}
