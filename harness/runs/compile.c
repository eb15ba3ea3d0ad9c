#include "harness/runs/compile.h"

#include "base/parallel.h"
#include "harness/runs/side.h"

struct compile {
    enum ug_side side;
    enum { ANALYSIS, SHIPPING, NATIVE } product;
    bool needed;
    struct ug_built *built;
    struct ug_arena arena;
    bool done;
    struct ug_error error;
};

static bool prepare_analysis(struct compile *job, const struct ug_build *build)
{
    struct ug_built *built = job->built;
    if (ug_needs_twin(build->code, NULL))
        return ug_turn_to_twin(built, job->side, NULL, &job->error);
    if (ug_lift_analysis(&job->arena, build, &built->analysis[job->side], &job->error))
        return true;
    struct ug_error refusal = job->error;
    built->analysis[job->side] = (struct ug_lifted){0};
    return ug_needs_twin(build->code, &refusal) &&
           ug_turn_to_twin(built, job->side, &refusal, &job->error);
}

static void compile(void *argument)
{
    struct compile *job = argument;
    struct ug_built *built = job->built;
    struct ug_build build = ug_build_of(built, job->side);
    const struct ug_device *device = job->side == UG_PORT ? built->means.device : NULL;
    if (job->product == ANALYSIS)
        job->done = prepare_analysis(job, &build);
    else if (job->product == SHIPPING)
        job->done = ug_lift_shipping(&job->arena, &build, &built->shipping, &job->error);
    else
        job->done = ug_native_prepare(&job->arena, &build, device, &job->error);
}

static bool compile_all(struct ug_arena *arena, struct ug_built *built, struct ug_error *err)
{
    const struct ug_subject *subject = built->subject;
    /* Where several fail, the first is reported: the user's own build says it most plainly. */
    struct compile jobs[] = {
        {UG_PORT, NATIVE, built->means.device != NULL},
        {UG_PORT, SHIPPING, subject->lift && !ug_needs_twin(&subject->code[UG_PORT], NULL)},
        {UG_PORT, ANALYSIS, subject->lift},
        {UG_ORIGINAL, NATIVE, subject->has_original},
        {UG_ORIGINAL, ANALYSIS, subject->has_original && subject->lift},
    };
    struct ug_chore chores[UG_COUNT(jobs)];
    for (size_t i = 0; i < UG_COUNT(jobs); i++) {
        jobs[i].built = built;
        chores[i] = (struct ug_chore){jobs[i].needed ? compile : NULL, &jobs[i]};
    }
    ug_run_chores(chores, UG_COUNT(chores), built->means.jobs);
    bool done = true;
    for (size_t i = 0; i < UG_COUNT(jobs); i++) {
        ug_arena_adopt(arena, &jobs[i].arena);
        if (done && jobs[i].needed && !jobs[i].done) {
            *err = jobs[i].error;
            done = false;
        }
    }
    return done;
}

bool ug_build_subject(struct ug_arena *arena, const struct ug_means *means,
                      struct ug_subject *subject, struct ug_built *built, struct ug_error *err)
{
    *built = (struct ug_built){*means, subject};
    ug_open_ways(arena, built);
    ug_progress(means->options, "compiling");
    if (!compile_all(arena, built, err))
        return false;
    for (int side = 0; side < UG_SIDE_COUNT; side++) {
        if (!built->analysis[side].ptx)
            continue;
        built->warnings[side] = built->analysis[side].warnings;
        built->programs[side] = ug_program_load(arena, &built->analysis[side],
                                                side == UG_PORT ? &built->shipping : NULL, err);
        if (!built->programs[side])
            return false;
    }
    struct ug_setup setup = {&means->tools,  subject->setup, subject->setup_place,
                             subject->code,  subject->jobs,  1 + subject->has_original,
                             means->deadline};
    return !subject->setup || means->options->launches_only || ug_native_setup(arena, &setup, err);
}
