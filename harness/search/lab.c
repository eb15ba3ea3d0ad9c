#include "harness/search/lab.h"

#include <math.h>

#include "base/parallel.h"
#include "gpu/run_block.h"
#include "harness/input/from_case.h"
#include "harness/measure/arrays.h"
#include "harness/runs/compile.h"
#include "harness/runs/side.h"

/* The work of a build is the same whether or not the cache has it. */
#define WORK_OF_BUILD 1.5e6
#define WORK_OF_RUN 4000.0
#define WORK_OF_GPU_PROCESS 3e5
#define WORK_OF_BYTE 0.005
#define WORK_OF_DRAW 0.05
#define WORK_OF_STEP 0.05 /* of a warp */
#define WORK_OF_CHECKED_STEP 0.15
#define WORK_OF_DOUBLE_OPERATION 0.04
#define WORK_OF_WIDE_OPERATION 0.2

/* Seconds for one run, since host code on a strange input may wait for ever. */
#define PATIENCE 20.0

struct ug_lab_build {
    const char *identity;
    struct ug_case loaded;
    struct ug_subject subject;
    struct ug_runs runs;
    struct ug_route borrowed; /* its route, for those who must not close it */
    bool is_built;
};

/* What of a case's params is compiled in. */
static const char *identity_of(struct ug_arena *arena, const struct ug_lab *lab,
                               const struct ug_case *loaded)
{
    struct ug_strings parts = {0};
    for (int side = 0; side <= loaded->has_original; side++) {
        const struct ug_code *code = &loaded->code[side];
        struct ug_build build = {&lab->means.tools, code, &loaded->jobs[side]};
        struct ug_run_block block = {""};
        struct ug_error ignored;
        ug_read_run_block(arena, &build, UG_FOR_HOST, &block, &ignored);
        UG_ADD(arena, &parts, block.text);
        ug_strings_join(arena, &parts, (struct ug_strings){code->flags.items, code->flags.count});
        UG_EACH (param, build.job->params)
            if (ug_strings_have(block.constants, param->name))
                UG_ADD(arena, &parts, param->text);
    }
    return UG_JOINED(arena, parts, "\n");
}

static struct ug_lab_build *add_build(struct ug_lab *lab, const char *identity,
                                      const struct ug_point *point, struct ug_error *err)
{
    struct ug_lab_build *build = UG_NEW(&lab->arena, struct ug_lab_build, 1);
    UG_PUSH(&lab->arena, lab->builds, build);
    build->identity = ug_strdup(&lab->arena, identity);
    ug_load_point(lab->space, point, &build->loaded);
    build->subject = ug_subject_of_case(&build->loaded);
    build->subject.setup = NULL;
    build->is_built =
        ug_build_subject(&build->runs.arena, &lab->means, &build->subject, &build->runs.built, err);
    build->borrowed = *build->runs.built.route;
    build->borrowed.close = NULL;
    return build;
}

static void list_literals(struct ug_space *space, const struct ug_built *built)
{
    struct ug_reals all = {0};
    UG_PUSH(&space->arena, all, 1);
    for (int side = 0; side <= space->own.has_original; side++)
        UG_EACH (number, ug_twin_of(built, side)->numbers)
            UG_PUSH(&space->arena, all, *number);
    UG_EACH (param, space->own.jobs[UG_PORT].params)
        UG_PUSH(&space->arena, all, fabs((double)ug_bits_value(param->type, param->bits)));
    ug_sort_reals(all.items, all.count);
    UG_EACH (value, all)
        if (isfinite(*value) && (value == all.items || *value != value[-1]))
            UG_PUSH(&space->arena, space->literals, *value);
}

bool ug_lab_open(struct ug_lab *lab, struct ug_space *space, const struct ug_check_options *options,
                 struct ug_error *err)
{
    *lab = (struct ug_lab){.space = space,
                           .options = {UG_DEVICE_EMULATED, .jobs = options->jobs,
                                       .verdict_only = true, .cancel = options->cancel}};
    if (!space->own.lift)
        return ug_fail(err, UG_CAUSE_UNSUPPORTED, UG_NOWHERE,
                       "a case with lift: false cannot be emulated");
    struct ug_subject own = ug_subject_of_case(&space->own);
    struct ug_deadline deadline = {ug_now() + options->search + own.timeout, space->choice.cancel};
    if (!ug_find_means(&lab->arena, &own, options, deadline, &lab->means, err))
        return false;
    const struct ug_device *gpu = lab->means.device;
    lab->means.options = &lab->options;
    lab->means.device = NULL;
    const struct ug_lab_build *build =
        add_build(lab, identity_of(&lab->arena, lab, &space->own), &space->origin, err);
    if (!build->is_built)
        return false;
    list_literals(space, &build->runs.built);
    lab->gpu = ug_twin_of(&build->runs.built, UG_PORT)->is_stateless ? gpu : NULL;
    return true;
}

void ug_lab_close(struct ug_lab *lab)
{
    UG_EACH (build, lab->builds) {
        ug_runs_free(&(*build)->runs);
        ug_arena_free(&(*build)->loaded.arena);
    }
    ug_arena_free(&lab->arena);
}

static const struct ug_lab_build *build_for(struct ug_lab *lab, struct ug_specimen *specimen)
{
    const char *identity = identity_of(&specimen->runs.arena, lab, &specimen->loaded);
    struct ug_error ignored;
    UG_EACH (build, lab->builds)
        if (strcmp((*build)->identity, identity) == 0)
            return *build;
    lab->work += WORK_OF_BUILD;
    return add_build(lab, identity, &specimen->point, &ignored);
}

static bool prepare(struct ug_lab *lab, struct ug_specimen *specimen, int jobs)
{
    *specimen = (struct ug_specimen){specimen->point, .work = WORK_OF_RUN / 10};
    if (!ug_load_point(lab->space, &specimen->point, &specimen->loaded))
        return false;
    UG_EACH (drawn, specimen->loaded.drawn)
        specimen->work += WORK_OF_DRAW * (double)(*drawn)->count;
    const struct ug_lab_build *build = build_for(lab, specimen);
    struct ug_built *built = &specimen->runs.built;
    struct ug_error ignored;
    specimen->subject = ug_subject_of_case(&specimen->loaded);
    *built = build->runs.built;
    built->subject = &specimen->subject;
    built->route = &build->borrowed;
    built->means.jobs = jobs;
    specimen->work += specimen->subject.setup ? WORK_OF_RUN : 0;
    return build->is_built &&
           ug_set_up(&specimen->runs.arena, &built->means, &specimen->subject, &ignored);
}

struct examination {
    void (*examine)(void *context, struct ug_specimen *specimen, size_t index);
    void *context;
    struct ug_specimen *specimen;
    size_t index;
};

static void carry_out(void *argument)
{
    const struct examination *task = argument;
    task->examine(task->context, task->specimen, task->index);
}

void ug_examine(struct ug_lab *lab, struct ug_specimen *specimens, size_t count,
                void (*examine)(void *context, struct ug_specimen *specimen, size_t index),
                void *context)
{
    struct ug_arena scratch = {0};
    struct examination *tasks = UG_NEW(&scratch, struct examination, count);
    struct ug_chore *chores = UG_NEW(&scratch, struct ug_chore, count);
    for (size_t k = 0; k < count; k++) {
        bool is_ready = prepare(lab, &specimens[k], UG_MAX(lab->means.jobs / (int)count, 1));
        specimens[k].is_ready = is_ready;
        tasks[k] = (struct examination){examine, context, &specimens[k], k};
        chores[k] = (struct ug_chore){is_ready ? carry_out : NULL, &tasks[k]};
    }
    ug_run_chores(chores, count, lab->means.jobs);
    for (size_t k = 0; k < count; k++)
        lab->work += specimens[k].work;
    ug_arena_free(&scratch);
}

static const struct ug_array *kept(struct ug_specimen *specimen, const struct ug_array *outputs)
{
    struct ug_arena *arena = &specimen->runs.arena;
    struct ug_array *copies = UG_NEW(arena, struct ug_array, specimen->subject.checks.count);
    for (size_t k = 0; k < specimen->subject.checks.count; k++) {
        const struct ug_check *check = &specimen->subject.checks.items[k];
        copies[k] = check->unordered ? ug_array_sorted(arena, check->selected, &outputs[k])
                                     : ug_array_copy(arena, &outputs[k]);
    }
    return copies;
}

void ug_run_on_gpu(struct ug_lab *lab, struct ug_specimen *const *specimens, size_t count)
{
    if (!count)
        return;
    struct ug_arena scratch = {0};
    const struct ug_job **jobs = UG_NEW(&scratch, const struct ug_job *, count);
    for (size_t k = 0; k < count; k++)
        jobs[k] = &specimens[k]->subject.jobs[UG_PORT];
    const struct ug_subject *subject = &specimens[0]->subject;
    struct ug_build build = ug_build_of(&specimens[0]->runs.built, UG_PORT);
    struct ug_native_options options = {
        lab->gpu, (int)count, .is_stateless = true, .jobs = jobs,
        .stack = subject->limits.stack == ug_usual_limits.stack ? 0 : subject->limits.stack};
    struct ug_native_run run;
    struct ug_error ignored;
    bool ran = ug_native_run(&scratch, &build, &options, &run, &ignored);
    for (int k = 0; ran && k < run.finished; k++)
        specimens[k]->from_gpu = kept(specimens[k], &run.outputs[k * subject->checks.count]);
    lab->work += WORK_OF_GPU_PROCESS;
    ug_arena_free(&scratch);
}

void ug_specimen_free(struct ug_specimen *specimen)
{
    ug_runs_free(&specimen->runs);
    ug_arena_free(&specimen->loaded.arena);
}

static double work_of(const struct ug_job *job, const struct ug_trial *trial)
{
    const struct ug_run_options *options = &trial->request.options;
    double work = WORK_OF_RUN + (double)trial->run.facts.steps *
                                    (options->check ? WORK_OF_CHECKED_STEP : WORK_OF_STEP);
    UG_EACH (buffer, job->buffers)
        work += WORK_OF_BYTE * (double)(buffer->count * buffer->element_size);
    UG_EACH (activity, trial->run.activity)
        work += (double)activity->count * (options->system == UG_SYSTEM_DOUBLE
                                               ? WORK_OF_DOUBLE_OPERATION
                                               : WORK_OF_WIDE_OPERATION);
    return trial->cut_short ? 1e6 * PATIENCE : work;
}

const struct ug_trial *ug_specimen_run(struct ug_specimen *specimen, const char *name,
                                       enum ug_side side, struct ug_run_options options)
{
    struct ug_evidence evidence = ug_evidence_of(&specimen->runs);
    uint64_t steps = options.limits.steps;
    options.limits = specimen->subject.limits;
    options.limits.steps = steps ? UG_MIN(steps, options.limits.steps) : options.limits.steps;
    options.seed = specimen->subject.seed << 8;
    struct ug_request request = {
        name,
        side,
        .options = options,
        .patience = PATIENCE,
        .checked = ug_trial_for(&evidence, &(struct ug_request){"checked", side}),
        .checks = specimen->subject.checks.items,
    };
    const struct ug_trial *trial = ug_trial_for(&evidence, &request);
    if (trial)
        return trial;
    ug_make_runs(&specimen->runs, &request, 1);
    trial = specimen->runs.trials.items[specimen->runs.trials.count - 1];
    specimen->work += work_of(&specimen->subject.jobs[side], trial);
    return trial;
}

enum ug_side ug_reference_side(const struct ug_specimen *specimen)
{
    return specimen->subject.has_original ? UG_ORIGINAL : UG_PORT;
}
