#include "harness/runs/side.h"

#include <signal.h>
#include <stdlib.h>

#include "gpu/fortran.h"
#include "gpu/program.h"
#include "harness/runs/job.h"
#include "harness/runs/visit.h"
#include "reference/run/tape.h"

void ug_open_ways(struct ug_arena *arena, struct ug_built *built)
{
    built->ways = UG_NEW(arena, struct ug_side_way, UG_SIDE_COUNT);
    for (int side = 0; side < UG_SIDE_COUNT; side++)
        pthread_mutex_init(&built->ways[side].lock, NULL);
}

void ug_close_ways(const struct ug_built *built)
{
    for (int side = 0; built->ways && side < UG_SIDE_COUNT; side++) {
        ug_venue_close(&built->ways[side].venue);
        ug_arena_free(&built->ways[side].arena);
    }
}

/* Under UG_TRY_LIFTED, a port's call of the runtime that is more than a launch is unsupported. */
bool ug_needs_twin(const struct ug_code *code, const struct ug_error *failure)
{
    const char *forced = getenv("ULPGATE_ROUTE");
    return (forced && strcmp(forced, "twin") == 0) || ug_has_fortran(code) ||
           (failure && failure->cause == UG_CAUSE_UNSUPPORTED);
}

/* To its venue, either side is a port with no original. */
static bool open_twin(const struct ug_built *built, enum ug_side side, struct ug_error *err)
{
    struct ug_side_way *own = &built->ways[side];
    struct ug_build build = ug_build_of(built, side);
    struct ug_means means = built->means;
    means.device = NULL;
    own->program = (struct ug_whole_program){.root = build.code->root,
                                             .sides = {{*build.code, .twin = &own->twin}},
                                             .arch = build.code->arch,
                                             .seed = built->subject->seed,
                                             .input = -1};
    ug_progress(means.options, "compiling");
    return ug_twin_of_side(&own->arena, &build, means.jobs, &own->twin, err) &&
           ug_venue_open(&own->arena, &own->program, &means, &own->venue, err);
}

static void add_obstacle(const struct ug_side_way *own, struct ug_error *err)
{
    struct ug_error plain = *err;
    if (own->obstacle.cause == UG_CAUSE_LIMIT)
        *err = own->obstacle;
    else if (own->obstacle.cause == UG_CAUSE_MACHINE)
        ug_error_set(err, plain.cause, ug_error_place(&plain), "%s. It could run natively, but %s",
                     plain.message, own->obstacle.message);
}

bool ug_turn_to_twin(const struct ug_built *built, enum ug_side side, const struct ug_error *need,
                     struct ug_error *err)
{
    struct ug_side_way *own = &built->ways[side];
    pthread_mutex_lock(&own->lock);
    if (own->way == UG_TRY_LIFTED) {
        own->need = need ? *need : own->need;
        own->way = open_twin(built, side, &own->obstacle) ? UG_AS_TWIN : UG_ONLY_LIFTED;
    }
    pthread_mutex_unlock(&own->lock);
    if (own->way == UG_AS_TWIN)
        return true;
    *err = need ? *need : own->obstacle;
    if (need)
        add_obstacle(own, err);
    return false;
}

static void learn_of_units(struct ug_side_way *own, const struct ug_account *account)
{
    pthread_mutex_lock(&own->lock);
    for (size_t k = 0; !own->has_run && k < account->rounded_constants.count; k++)
        ug_finding_copy(&own->arena, &own->rounded_constants, &account->rounded_constants.items[k]);
    own->has_run = true;
    own->fast_math = account->fast_math;
    pthread_mutex_unlock(&own->lock);
}

static void report_early_end(const struct ug_code *code, const struct ug_twin_run *visit,
                             struct ug_run *run)
{
    const struct ug_account *account = &visit->account;
    bool is_stray = account->signal == SIGSEGV || account->signal == SIGBUS;
    ug_finding_add(&run->arena, &run->findings, is_stray ? UG_CAUSE_OUT_OF_BOUNDS : UG_CAUSE_LOGIC,
                   account->last_line.file ? account->last_line : code->run_place,
                   "the host code %s, before `run` has ended", ug_ending_text(&run->arena, visit))
        ->hint = is_stray ? "check the pointer and its index, and the size of local arrays" : NULL;
}

/* A run's tape owns nodes from malloc. */
static void take_histories(const struct ug_account *account, struct ug_run *run)
{
    size_t count = run->outputs ? account->output_count : 0;
    struct ug_tape *tape = run->tape;
    struct ug_node *nodes = tape && count ? malloc(tape->count * sizeof *nodes) : NULL;
    run->tape = nodes ? tape : NULL;
    if (nodes) {
        tape->nodes = memcpy(nodes, tape->nodes, tape->count * sizeof *nodes);
        tape->outputs = UG_NEW(&run->arena, uint32_t *, count);
    }
    if (count && account->histories->stores)
        run->stores = UG_NEW(&run->arena, struct ug_place *, count);
    if (count && account->histories->sampled)
        run->sampled = UG_NEW(&run->arena, const uint8_t *, count);
    for (size_t k = 0; k < count; k++) {
        if (run->tape)
            run->tape->outputs[k] = account->histories[k].nodes;
        if (run->stores)
            run->stores[k] = account->histories[k].stores;
        if (run->sampled)
            run->sampled[k] = account->histories[k].sampled;
    }
}

static bool visit_twin(const struct ug_built *built, const struct ug_job *job,
                       struct ug_trial *trial, struct ug_error *err)
{
    enum ug_side side = trial->request.side;
    struct ug_run *run = &trial->run;
    struct ug_brief brief = {trial->request.options, .hooks_everything = true, .job = job};
    struct ug_twin_run visit;
    if (!ug_pay_visit(&built->ways[side].venue, UG_PORT, brief, &visit, err)) {
        ug_arena_free(&visit.arena);
        return false;
    }
    learn_of_units(&built->ways[side], &visit.account);
    *run = visit.account.run;
    ug_arena_adopt(&run->arena, &visit.arena);
    take_histories(&visit.account, run);
    UG_EACH (warning, visit.account.rounded_constants)
        UG_PUSH(&run->arena, run->warnings, *warning);
    if (!run->outputs && !run->findings.count)
        report_early_end(&built->subject->code[side], &visit, run);
    return true;
}

static bool run_lifted(const struct ug_built *built, enum ug_way way, const struct ug_job *job,
                       struct ug_trial *trial, struct ug_error *err)
{
    enum ug_side side = trial->request.side;
    const struct ug_side_way *own = &built->ways[side];
    struct ug_run_options options = trial->request.options;
    struct ug_run *run = &trial->run;
    options.only_launches = way == UG_TRY_LIFTED && side == UG_PORT;
    bool ran = ug_execute(built->programs[side], job, &options, run, err);
    if (way == UG_TRY_LIFTED)
        return ran;
    if (!ran && err->cause == UG_CAUSE_UNSUPPORTED && !run->facts.failed_in_launch)
        add_obstacle(own, err);
    struct ug_place place = {ug_strdup(&run->arena, own->need.file), own->need.line};
    if (ran && side == UG_PORT)
        ug_finding_add(&run->arena, &run->warnings, UG_CAUSE_COVERAGE,
                       *place.file ? place : UG_NOWHERE,
                       "calls of the CUDA runtime are taken to succeed, and streams to run in "
                       "turn, since the host code cannot run natively: %s",
                       own->obstacle.message);
    return ran;
}

bool ug_execute_side(const struct ug_built *built, struct ug_trial *trial, struct ug_error *err)
{
    struct ug_arena scratch = {0};
    const struct ug_job *job = ug_job_of(&scratch, built, &trial->request);
    enum ug_way way = built->ways[trial->request.side].way;
    bool ran = way == UG_AS_TWIN ? visit_twin(built, job, trial, err)
                                 : run_lifted(built, way, job, trial, err);
    ug_arena_free(&scratch);
    return ran;
}
