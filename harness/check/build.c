/* harness/check/build.c: the device, the compiles and the inputs. */
#include <math.h>

#include "harness/check/steps.h"
#include "harness/check/trial.h"

bool ug_choose_device(struct ug_inquiry *inquiry)
{
    const struct ug_check_options *options = inquiry->options;
    if (!ug_toolchain_find(&inquiry->arena, &inquiry->tools, inquiry->error))
        return false;
    inquiry->result->toolkit = UG_TEXT(inquiry, "%s", inquiry->tools.version);
    struct ug_device *device = UG_NEW(&inquiry->arena, struct ug_device, 1);
    if (options->device != UG_DEVICE_EMULATED &&
        ug_device_find(&inquiry->arena, &inquiry->tools, options->gpu_index, device,
                       inquiry->error))
        inquiry->device = device;
    else if (options->device == UG_DEVICE_GPU)
        return false;
    else if (!inquiry->spec->lift)
        return ug_fail(inquiry->error, UG_CAUSE_NO_GPU, (struct ug_place){inquiry->spec->path},
                       "a case with lift: false cannot be emulated: it needs a GPU");
    return true;
}

enum product { ANALYSIS, SHIPPING, NATIVE };

struct compile {
    enum ug_side side;
    enum product product;
    bool needed;
    struct ug_inquiry *inquiry;
    struct ug_arena arena;
    bool done;
    struct ug_error error;
};

static void compile(void *argument)
{
    struct compile *job = argument;
    struct ug_inquiry *inquiry = job->inquiry;
    struct ug_build build = ug_build_of(inquiry, job->side);
    const struct ug_device *device = job->side == UG_PORT ? inquiry->device : NULL;
    if (job->product == ANALYSIS)
        job->done =
            ug_lift_analysis(&job->arena, &build, &inquiry->analysis[job->side], &job->error);
    else if (job->product == SHIPPING)
        job->done = ug_lift_shipping(&job->arena, &build, &inquiry->shipping, &job->error);
    else
        job->done = ug_native_prepare(&job->arena, &build, device, &job->error);
}

static bool compile_all(struct ug_inquiry *inquiry)
{
    const struct ug_case *spec = inquiry->spec;
    /* Where several fail, the first is reported: the user's own build says it most plainly. */
    struct compile jobs[] = {
        {UG_PORT, NATIVE, inquiry->device != NULL},
        {UG_PORT, SHIPPING, spec->lift},
        {UG_PORT, ANALYSIS, spec->lift},
        {UG_ORIGINAL, NATIVE, spec->has_original},
        {UG_ORIGINAL, ANALYSIS, spec->has_original && spec->lift},
    };
    struct ug_task tasks[UG_COUNT(jobs)];
    for (size_t i = 0; i < UG_COUNT(jobs); i++) {
        jobs[i].inquiry = inquiry;
        tasks[i] = (struct ug_task){jobs[i].needed ? compile : NULL, &jobs[i]};
    }
    ug_run_tasks(tasks, UG_COUNT(tasks), inquiry->jobs);
    bool done = true;
    for (size_t i = 0; i < UG_COUNT(jobs); i++) {
        ug_arena_adopt(&inquiry->arena, &jobs[i].arena);
        if (done && jobs[i].needed && !jobs[i].done) {
            *inquiry->error = jobs[i].error;
            done = false;
        }
    }
    return done;
}

bool ug_build_sides(struct ug_inquiry *inquiry)
{
    ug_progress(inquiry, "compiling");
    if (!compile_all(inquiry))
        return false;
    for (int side = 0; side < UG_SIDE_COUNT; side++) {
        const struct ug_lifted *analysis = &inquiry->analysis[side];
        if (!analysis->ptx)
            continue;
        ug_take_findings(inquiry, &inquiry->result->warnings, &analysis->warnings);
        inquiry->programs[side] = ug_program_load(
            &inquiry->arena, analysis, side == UG_PORT ? &inquiry->shipping : NULL, inquiry->error);
        if (!inquiry->programs[side])
            return false;
    }
    return true;
}

bool ug_prepare_inputs(struct ug_inquiry *inquiry)
{
    struct ug_case *spec = inquiry->spec;
    struct ug_setup setup = {&inquiry->tools,  spec->setup, spec->setup_place,
                             spec->code,       spec->jobs,  1 + spec->has_original,
                             inquiry->deadline};
    if (spec->setup && !ug_native_setup(&spec->arena, &setup, inquiry->error))
        return false;
    inquiry->subject_count = spec->checks.count;
    inquiry->subjects = UG_NEW(&inquiry->arena, struct ug_subject, spec->checks.count);
    for (size_t k = 0; k < spec->checks.count; k++) {
        const struct ug_view *view = &spec->jobs[UG_PORT].outputs.items[k];
        inquiry->subjects[k] = (struct ug_subject){.check = &spec->checks.items[k],
                                                   .type = view->type,
                                                   .count = view->count,
                                                   .least_ulp = INFINITY};
    }
    return true;
}
