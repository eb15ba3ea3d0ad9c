#include "harness/init/record.h"

#include "harness/init/call.h"
#include "harness/init/launch.h"
#include "harness/init/members.h"
#include "harness/init/supposed.h"
#include "harness/init/transcript.h"
#include "harness/init/watch.h"

/* How well a scene's original is known. */
enum standing { NO_SCENE, NO_ORIGINAL, SUPPOSED, SEEN_WITH_DOUBTS, SEEN };

struct choice {
    struct ug_arena arena; /* the scene's */
    struct ug_scene scene;
    enum standing standing;
    long merit; /* within its standing */
};

struct casting {
    struct ug_draft_request request; /* with the templates as they were seen */
    const struct ug_account *account;
    struct ug_strings instances;
    struct choice best;
};

static bool is_signature_of(struct ug_arena *arena, const struct ug_signature *signature,
                            const char *name, size_t arity)
{
    return strcmp(ug_bare_name(arena, signature->name), name) == 0 &&
           signature->parameters.count == arity;
}

/* NULL unless there is just one, with any template arguments known. A signature has those of the
 * first instance that was seen. */
static const struct ug_signature *signature_of(struct ug_arena *arena,
                                               const struct casting *casting, bool is_kernel,
                                               const char *name, size_t arity)
{
    const struct ug_signature *found = NULL;
    UG_EACH (signature, is_kernel ? casting->request.kernels : casting->request.functions)
        if (signature->is_kernel == is_kernel && is_signature_of(arena, signature, name, arity)) {
            if (found)
                return NULL;
            found = signature;
        }
    const char *arguments = found ? strchr(found->name, '<') : NULL;
    return !arguments ||
                   ug_strings_have(casting->instances, ug_format(arena, "%s%s", name, arguments))
               ? found
               : NULL;
}

static void open_scene(struct choice *choice, const struct casting *casting,
                       const struct ug_seen_launch *launch, const struct ug_signature *kernel,
                       const struct ug_signature *function)
{
    *choice =
        (struct choice){.scene = {&choice->arena, &casting->request, launch, kernel, function}};
    ug_stage_launch(&choice->scene);
}

static void consider(struct casting *casting, struct choice *choice)
{
    struct choice *best = &casting->best;
    bool is_better = choice->standing != best->standing ? choice->standing > best->standing
                                                        : choice->merit > best->merit;
    ug_arena_free(is_better ? &best->arena : &choice->arena);
    if (is_better) {
        *best = *choice;
        best->scene.arena = &best->arena;
    }
}

/* The bytes that it reads and writes in all its launches; those that only fill come last. */
static long weight_of(const struct ug_scene *scene)
{
    long read = 0, written = 0;
    UG_EACH (each, scene->props) {
        const struct ug_series *seen = &(*each)->seen;
        read += seen->uses & UG_BYTE_READ ? (long)seen->memory->size : 0;
        written += (*each)->reference ? (long)seen->memory->size : 0;
    }
    return read && written ? (read + written) * (long)scene->launch->count : written > 0;
}

/* Whether every launch from this one on is of its kernel. */
static bool is_alone(const struct ug_account *account, const struct ug_seen_launch *launch)
{
    return !account->is_stopped &&
           launch->number + launch->count - 1 == account->run.facts.launches;
}

static void try_calls(struct ug_arena *arena, struct casting *casting,
                      const struct ug_seen_launch *launch, const struct ug_signature *kernel)
{
    struct ug_strings names = {0};
    UG_EACH (calls, casting->account->seen.calls) {
        const struct ug_signature *declared =
            signature_of(arena, casting, false, calls->name, calls->declared_arity);
        if (!declared || !calls->kept || ug_strings_have(names, calls->name))
            continue;
        UG_ADD(arena, &names, calls->name);
        struct choice choice;
        const struct ug_signature *function = ug_flatten(arena, declared);
        open_scene(&choice, casting, launch, kernel, function);
        if (ug_stage_calls(&choice.scene, declared, calls, is_alone(casting->account, launch)))
            choice.standing =
                choice.scene.sides[UG_ORIGINAL].guesses.count ? SEEN_WITH_DOUBTS : SEEN;
        choice.merit =
            ug_match_parameters(arena, &(struct ug_pairing){&choice.scene.flat, function});
        consider(casting, &choice);
    }
}

static void try_launch(struct ug_arena *arena, struct casting *casting,
                       const struct ug_seen_launch *launch, const struct ug_signature *kernel)
{
    const struct ug_draft_request *request = &casting->request;
    struct choice choice;
    open_scene(&choice, casting, launch, kernel, NULL);
    ug_check_outputs(&choice.scene);
    choice.standing = NO_ORIGINAL;
    choice.merit = weight_of(&choice.scene);
    consider(casting, &choice);
    try_calls(arena, casting, launch, kernel);
    UG_EACH (function, request->functions)
        if (ug_wants_original(request) && ug_is_candidate(function, false, request->function) &&
            casting->best.standing <= SUPPOSED) {
            open_scene(&choice, casting, launch, kernel, function);
            choice.standing = SUPPOSED;
            choice.merit = ug_suppose_call(&choice.scene);
            consider(casting, &choice);
        }
}

static bool choose(struct ug_arena *arena, struct casting *casting, struct ug_error *err)
{
    struct ug_strings names = {0};
    UG_EACH (launch, casting->account->seen.launches) {
        const struct ug_signature *kernel =
            signature_of(arena, casting, true, launch->name, launch->arguments.count);
        if (launch->is_too_large)
            ug_error_set(err, UG_CAUSE_LIMIT, launch->place,
                         "the data of %s is too large to keep; run it at a smaller size",
                         launch->name);
        else if (!kernel)
            ug_error_set(err, UG_CAUSE_UNSUPPORTED, launch->place,
                         "it is not clear which declaration of %s is launched", launch->name);
        else if (!ug_strings_have(names, launch->name))
            try_launch(arena, casting, launch, kernel);
        UG_ADD(arena, &names, launch->name);
    }
    return casting->best.standing;
}

static const char *place_text(struct ug_arena *arena, struct ug_place place)
{
    return place.file ? ug_format(arena, " at %s:%d", basename(place.file), place.line) : "";
}

static void describe(struct ug_scene *scene, const struct ug_account *account)
{
    const struct ug_seen_launch *launch = scene->launch;
    const char *place = place_text(scene->arena, launch->place);
    if (launch->count == 1)
        UG_SCENE_NOTE(scene, UG_PORT, "The only launch of %s,%s.", launch->name, place);
    else
        UG_SCENE_NOTE(scene, UG_PORT, "The first of %lu launches of %s,%s.", launch->count,
                      launch->name, place);
    UG_EACH (other, account->seen.launches)
        if (strcmp(other->name, launch->name) != 0)
            UG_SCENE_NOTE(scene, UG_PORT, "Not launched here: %s", other->name);
    if (!scene->function)
        UG_SCENE_NOTE(
            scene, UG_ORIGINAL,
            "No function of pointers, vectors or structs was seen to do what this launch does. "
            "Without "
            "an `original`, races and rounding are examined, but not logic. `ulpgate run` compares "
            "with CPU code of any form.");
    if (!launch->is_whole && !account->run.findings.count)
        UG_GUESS(scene, UG_PORT, "that `check` lists the outputs: the launch did not end");
}

static void remark_on_run(struct ug_arena *arena, const struct ug_account *account,
                          const struct ug_error *cut, bool is_late, struct ug_draft *draft)
{
    const struct ug_finding *fault = account->run.findings.items;
    if (account->run.findings.count)
        UG_ADD(arena, &draft->remarks,
               ug_format(arena,
                         "The run had a fault%s (%s): %s. The case repeats only one launch; "
                         "`ulpgate run` checks the whole program.",
                         place_text(arena, fault->place), ug_cause_name(fault->cause),
                         fault->message));
    else if (cut->cause == UG_CAUSE_LIMIT && is_late)
        UG_ADD(arena, &draft->remarks, "The run was cut short by --timeout.");
    else if (cut->cause)
        UG_ADD(arena, &draft->remarks,
               ug_format(arena, "The run was cut short: %s.", cut->message));
}

bool ug_record_case(struct ug_arena *arena, const struct ug_draft_request *request,
                    struct ug_draft *draft, struct ug_error *err)
{
    struct ug_twin_run visit = {0};
    struct casting casting = {*request, &visit.account};
    bool is_seen = ug_watch_program(arena, request, &visit, err);
    ug_arena_adopt(arena, &visit.arena);
    if (!is_seen)
        return false;
    struct ug_error cut = *err;
    casting.instances = ug_seen_instances(arena, &visit.account.seen);
    if ((casting.instances.count &&
         !ug_read_sides(arena, &casting.request, casting.instances, err)) ||
        !choose(arena, &casting, err))
        return false;
    struct ug_scene *scene = &casting.best.scene;
    ug_arena_adopt(arena, &casting.best.arena);
    scene->arena = arena;
    describe(scene, &visit.account);
    ug_doubt_launch(scene);
    remark_on_run(arena, &visit.account, &cut, visit.seconds >= request->timeout, draft);
    ug_transcribe(scene, draft);
    return true;
}
