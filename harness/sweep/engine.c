#include "harness/sweep/engine.h"

#include <math.h>

#include "base/parallel.h"
#include "harness/measure/measure.h"

enum { TASK_WORDS = 7, COUNT_ROWS = 4, POINTS_A_RUN = 4096 };

/* The GPU counts an error as over budget only past this margin, which covers its double's own. */
#define FILTER_MARGIN 1e-7

static const struct ug_limits limits = {{INT32_MAX, 1, 1}, 1024, UINT32_MAX, 100000000};

/* Every buffer is an output too, and starts at zero but for the points and the task. */
static struct ug_job job_for(struct ug_arena *arena, enum ug_type type, struct ug_points points,
                             const double task[TASK_WORDS])
{
    const struct ug_buffer buffers[UG_SWEEP_BUFFERS] = {
        [UG_SWEEP_X] = {"x", type, .count = points.count},
        [UG_SWEEP_Y] = {"y", type, .count = points.count},
        [UG_SWEEP_GOT] = {"got", type, .count = points.count},
        [UG_SWEEP_WANT] = {"want", UG_DOUBLE, .count = points.count},
        [UG_SWEEP_COUNTS] = {"counts", UG_UINT64,
                             .count = task[0] == UG_SWEEP_FILTER ? COUNT_ROWS * UG_SWEEP_CELLS : 1},
        [UG_SWEEP_TASK] = {"task", UG_DOUBLE, .count = TASK_WORDS, .on_host = true},
    };
    struct ug_job job = {0};
    for (size_t b = 0; b < UG_SWEEP_BUFFERS; b++) {
        struct ug_buffer buffer = buffers[b];
        size_t size = buffer.element_size = ug_types[buffer.type].size;
        char *bytes = ug_alloc(arena, buffer.count * size);
        for (size_t k = 0; b <= UG_SWEEP_Y && points.items && k < points.count; k++) {
            double value = b == UG_SWEEP_X ? points.items[k].x : points.items[k].y;
            memcpy(bytes + k * size, &(uint64_t){ug_encode(type, value, 0, UG_NEAREST)}, size);
        }
        buffer.bytes = b == UG_SWEEP_TASK ? memcpy(bytes, task, TASK_WORDS * size) : bytes;
        UG_PUSH(arena, job.buffers, buffer);
        UG_PUSH(arena, job.outputs, (struct ug_view){b, buffer.type, 0, size, buffer.count});
    }
    return job;
}

static struct ug_build build_of(const struct ug_engine *engine, const struct ug_code *code,
                                const struct ug_job *job)
{
    return (struct ug_build){&engine->tools, code, job, engine->deadline};
}

/* Work for a thread of its own. */
struct errand {
    struct ug_engine *engine;
    struct ug_arena arena;
    struct ug_error error;
    bool done;
    struct ug_points points;
    struct ug_run_options options;
    struct ug_place loss;
};

static bool gather(struct ug_engine *engine, struct errand *errands, size_t count)
{
    bool done = true;
    for (struct errand *errand = errands; errand < errands + count; errand++) {
        if (done && !errand->done)
            engine->sweep->error = errand->error;
        done &= errand->done;
        if (errand->loss.line)
            engine->loss = errand->loss;
        ug_arena_adopt(&engine->arena, &errand->arena);
    }
    return done;
}

static struct ug_job empty_job(struct errand *errand)
{
    return job_for(&errand->arena, errand->engine->domain.type, (struct ug_points){.count = 1},
                   (double[TASK_WORDS]){0});
}

static void build_twin(void *argument)
{
    static const struct ug_check_options quiet;
    struct errand *errand = argument;
    struct ug_engine *engine = errand->engine;
    struct ug_job job = empty_job(errand);
    struct ug_means means = {&quiet, engine->deadline, engine->sweep->request.jobs, engine->tools};
    errand->done = ug_side_open(&engine->twin, &means, &engine->plain, &job, 0, &errand->error);
}

static void build_for_gpu(void *argument)
{
    struct errand *errand = argument;
    struct ug_engine *engine = errand->engine;
    const struct ug_sweep *sweep = engine->sweep;
    struct ug_job job = empty_job(errand);
    struct ug_build plain = build_of(engine, &engine->plain, &job);
    struct ug_build filtered = build_of(engine, &engine->native, &job);
    engine->has_filter =
        engine->domain.type == UG_FLOAT &&
        ug_sweep_code(&errand->arena, &engine->tools, &sweep->request.text, true, engine->deadline,
                      &engine->native, &errand->error) &&
        ug_native_prepare(&errand->arena, &filtered, sweep->device, &errand->error);
    if (!engine->has_filter)
        engine->native = engine->plain;
    errand->done = engine->has_filter ||
                   ug_native_prepare(&errand->arena, &plain, sweep->device, &errand->error);
}

static bool find_device(struct ug_engine *engine)
{
    struct ug_sweep *sweep = engine->sweep;
    struct ug_sweep_request *request = &sweep->request;
    struct ug_device *device = UG_NEW(&sweep->arena, struct ug_device, 1);
    if (request->device != UG_DEVICE_EMULATED &&
        ug_device_find(&sweep->arena, &engine->tools, request->gpu_index, device, &sweep->error))
        sweep->device = device;
    request->text.code.arch = sweep->device ? device->arch : "sm_90";
    return sweep->device || request->device != UG_DEVICE_GPU;
}

bool ug_engine_start(struct ug_engine *engine)
{
    struct ug_sweep *sweep = engine->sweep;
    if (!ug_toolchain_find(&sweep->arena, &engine->tools, &sweep->error) || !find_device(engine) ||
        !ug_sweep_code(&engine->arena, &engine->tools, &sweep->request.text, false,
                       engine->deadline, &engine->plain, &sweep->error))
        return false;
    sweep->toolkit = engine->tools.version;
    struct errand errands[] = {{engine}, {engine}};
    const struct ug_chore tasks[] = {{build_for_gpu, &errands[0]}, {build_twin, &errands[1]}};
    size_t first = !sweep->device, count = UG_COUNT(tasks) - first;
    ug_run_chores(tasks + first, count, sweep->request.jobs);
    return gather(engine, errands + first, count);
}

void ug_engine_stop(struct ug_engine *engine)
{
    ug_side_close(&engine->twin);
    ug_arena_free(&engine->arena);
}

/* An infinity is no error where it is the reference correctly rounded. */
static double error_of(enum ug_type type, double got, const struct ug_array *want, size_t k)
{
    uint64_t bits = ug_encode(type, got, 0, UG_NEAREST);
    struct ug_array one = {want->type, 1, (double *)want->data + k,
                           want->tail ? want->tail + k : NULL,
                           want->scale ? want->scale + k : NULL};
    double error = ug_ulp_error(&(struct ug_array){type, 1, &bits}, &one, 0);
    return isinf(got) && isfinite(error) ? 0 : error;
}

static void take_outputs(struct errand *errand, const struct ug_run *run)
{
    const struct ug_array *got = &run->outputs[UG_SWEEP_GOT], *want = &run->outputs[UG_SWEEP_WANT];
    for (size_t k = 0; k < errand->points.count; k++) {
        struct ug_sweep_point *point = &errand->points.items[k];
        if (errand->options.system == UG_SYSTEM_IEEE) {
            point->got = ug_array_at(got, k);
        } else {
            point->want = ug_array_at(want, k);
            point->ulp = error_of(errand->engine->domain.type, point->got, want, k);
        }
    }
    if (errand->options.system == UG_SYSTEM_MPFR && run->losses.count)
        errand->loss = (struct ug_place){ug_strdup(&errand->arena, run->losses.items->file),
                                         run->losses.items->line};
}

static void execute(void *argument)
{
    struct errand *errand = argument;
    struct ug_arena scratch = {0};
    double task[TASK_WORDS] = {errand->options.system == UG_SYSTEM_IEEE ? UG_SWEEP_VALUES
                                                                        : UG_SWEEP_REFERENCES};
    struct ug_job job = job_for(&scratch, errand->engine->domain.type, errand->points, task);
    struct ug_run run = {0};
    errand->done = ug_side_run(&errand->engine->twin, &job, &errand->options, &run, &errand->error);
    if (errand->done && run.findings.count)
        errand->done =
            ug_fail(&errand->error, UG_CAUSE_CASE, run.findings.items->place,
                    "the expression has a bug (%s): %s", ug_cause_name(run.findings.items->cause),
                    run.findings.items->message);
    if (errand->done)
        take_outputs(errand, &run);
    ug_run_free(&run);
    ug_arena_free(&scratch);
}

static bool execute_all(struct ug_engine *engine, struct ug_points points,
                        struct ug_run_options options)
{
    size_t count = (points.count + POINTS_A_RUN - 1) / POINTS_A_RUN;
    struct errand *errands = UG_NEW(&engine->arena, struct errand, count);
    struct ug_chore *tasks = UG_NEW(&engine->arena, struct ug_chore, count);
    options.limits = limits;
    options.deadline = engine->deadline;
    for (size_t k = 0, first = 0; k < count; k++, first += POINTS_A_RUN) {
        struct ug_points part = {points.items + first, UG_MIN(points.count - first, POINTS_A_RUN)};
        errands[k] = (struct errand){engine, .points = part, .options = options};
        tasks[k] = (struct ug_chore){execute, &errands[k]};
    }
    ug_run_chores(tasks, count, engine->sweep->request.jobs);
    return gather(engine, errands, count);
}

bool ug_engine_judge(struct ug_engine *engine, struct ug_points points, int precision)
{
    return execute_all(engine, points,
                       (struct ug_run_options){UG_SYSTEM_MPFR, .precision = precision});
}

/* The outputs, or NULL. */
static const struct ug_array *run_on_gpu(struct ug_engine *engine, struct ug_points points,
                                         const double task[TASK_WORDS])
{
    struct ug_sweep *sweep = engine->sweep;
    struct ug_job job = job_for(&engine->arena, engine->domain.type, points, task);
    struct ug_build build = build_of(engine, &engine->native, &job);
    struct ug_native_options options = {sweep->device, .repeat = 1};
    struct ug_native_run run;
    if (!ug_native_run(&engine->arena, &build, &options, &run, &sweep->error))
        return NULL;
    if (run.end == UG_NATIVE_FINISHED)
        return run.outputs;
    return ug_fail_null(&sweep->error,
                        run.end == UG_NATIVE_TIMED_OUT ? UG_CAUSE_LIMIT : UG_CAUSE_CASE, UG_NOWHERE,
                        "the expression failed on the GPU: %s", run.message);
}

bool ug_engine_evaluate(struct ug_engine *engine, struct ug_points points)
{
    if (!engine->sweep->device)
        return execute_all(engine, points,
                           (struct ug_run_options){UG_SYSTEM_IEEE, .shipping = true});
    const struct ug_array *outputs =
        run_on_gpu(engine, points, (double[TASK_WORDS]){UG_SWEEP_VALUES});
    for (size_t k = 0; outputs && k < points.count; k++)
        points.items[k].got = ug_array_at(&outputs[UG_SWEEP_GOT], k);
    return outputs;
}

bool ug_engine_filter(struct ug_engine *engine, struct ug_points *worst, struct ug_binade **parts)
{
    const struct ug_domain *domain = &engine->domain;
    double budget = engine->sweep->request.budget + FILTER_MARGIN;
    double task[TASK_WORDS] = {UG_SWEEP_FILTER, domain->x.first, domain->x.last,
                               domain->y.first, domain->y.last,  (uint32_t)domain->seed,
                               budget};
    const struct ug_array *outputs =
        run_on_gpu(engine, (struct ug_points){.count = UG_SWEEP_CELLS}, task);
    if (!outputs)
        return false;
    const uint64_t(*rows)[UG_SWEEP_CELLS] = outputs[UG_SWEEP_COUNTS].data;
    *worst = (struct ug_points){0};
    *parts = UG_NEW(&engine->arena, struct ug_binade, UG_SWEEP_CELLS);
    for (size_t cell = 0; cell < UG_SWEEP_CELLS; cell++) {
        if (!rows[0][cell])
            continue;
        struct ug_sweep_point point = {ug_array_at(&outputs[UG_SWEEP_X], cell),
                                       ug_array_at(&outputs[UG_SWEEP_Y], cell),
                                       ug_array_at(&outputs[UG_SWEEP_GOT], cell)};
        point.ulp = error_of(UG_FLOAT, point.got, &outputs[UG_SWEEP_WANT], cell);
        (*parts)[worst->count] = (struct ug_binade){rows[0][cell], rows[1][cell], point};
        UG_PUSH(&engine->arena, *worst, point);
    }
    engine->sweep->filter_seconds = (double)rows[3][0] * 1e-9;
    return true;
}
