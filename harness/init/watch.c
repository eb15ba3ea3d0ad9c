#include "harness/init/watch.h"

#include <unistd.h>

#include "gpu/process.h"
#include "harness/init/members.h"

enum { BUILDING_SECONDS = 600, DEMANGLING_SECONDS = 20, MOST_FUNCTIONS = 1000 };

static bool could_be_original(const struct ug_signature *function)
{
    UG_EACH (parameter, function->parameters)
        if (parameter->is_pointer)
            return true;
    return function->returns_number;
}

static struct ug_strings candidates(struct ug_arena *arena, struct ug_signatures all,
                                    bool is_kernel, const char *wanted)
{
    struct ug_strings names = {0};
    UG_EACH (signature, all)
        if (ug_is_candidate(signature, is_kernel, wanted) && names.count < MOST_FUNCTIONS &&
            (is_kernel || could_be_original(ug_flatten(arena, signature))))
            UG_ADD(arena, &names, ug_bare_name(arena, signature->name));
    return names;
}

/* The run knows a function by its name and the count of its arguments. */
static void watch_members(struct ug_arena *arena, struct ug_signatures functions,
                          struct ug_brief *brief)
{
    UG_EACH (function, functions) {
        const char *name = ug_bare_name(arena, function->name);
        int namesakes = 0;
        if (function->is_kernel || !ug_strings_have(brief->watched_functions, name))
            continue;
        UG_EACH (other, functions)
            namesakes += !other->is_kernel &&
                         other->parameters.count == function->parameters.count &&
                         strcmp(ug_bare_name(arena, other->name), name) == 0;
        if (namesakes == 1)
            ug_watch_members(arena, function, brief);
    }
}

static bool run(struct ug_venue *venue, struct ug_brief brief, struct ug_twin_run *visit,
                struct ug_error *err)
{
    brief.options =
        (struct ug_run_options){UG_SYSTEM_IEEE,
                                ug_usual_limits,
                                {ug_now() + venue->program->timeout, venue->means.deadline.cancel},
                                .check = true};
    ug_arena_free(&visit->arena);
    return ug_pay_visit(venue, UG_PORT, brief, visit, err);
}

static bool watch(struct ug_arena *arena, const struct ug_whole_program *program,
                  const struct ug_draft_request *request, struct ug_brief brief,
                  struct ug_twin_run *visit, struct ug_error *err)
{
    struct ug_check_options options = {UG_DEVICE_EMULATED, .cancel = request->cancel};
    struct ug_means means = {
        &options, {ug_now() + BUILDING_SECONDS, request->cancel}, request->jobs, *request->tools};
    struct ug_venue venue;
    bool ran = ug_venue_open(arena, program, &means, &venue, err) && run(&venue, brief, visit, err);
    if (ran && visit->account.read_input && venue.input_state == UG_INPUT_UNREAD)
        ran = ug_venue_read_input(&venue, err) &&
              (venue.input_state != UG_INPUT_READ || run(&venue, brief, visit, err));
    ug_venue_close(&venue);
    return ran;
}

bool ug_watch_program(struct ug_arena *arena, const struct ug_draft_request *request,
                      struct ug_twin_run *visit, struct ug_error *err)
{
    struct ug_brief brief = {
        .watched_kernels = candidates(arena, request->kernels, true, request->kernel),
        .watched_functions = candidates(arena, request->functions, false, request->function)};
    struct ug_whole_program program = {.root = request->code.root,
                                       .arguments = request->arguments,
                                       .seed = 1,
                                       .timeout = request->timeout,
                                       .input = STDIN_FILENO};
    struct ug_code *code = &program.sides[UG_PORT].code;
    *code = ug_code_of(arena, request, request->port, true);
    if (!request->kernels.has_main && !request->functions.has_main)
        return ug_fail(err, UG_CAUSE_CASE, UG_NOWHERE, "the sources have no main");
    struct ug_code original = ug_code_of(arena, request, request->original, false);
    bool is_apart = false;
    UG_EACH (file, original.files)
        is_apart |= strcmp(*file, code->files.items[0]) != 0;
    /* With a main each, they are two programs. */
    if (is_apart && request->kernels.has_main && request->functions.has_main)
        brief.watched_functions.count = 0;
    else
        UG_EACH (file, original.files)
            UG_PUSH(arena, code->files, *file);
    watch_members(arena, request->functions, &brief);
    if (brief.watched_functions.count)
        code->watched = UG_JOINED(arena, brief.watched_functions, "+");
    bool ran = watch(arena, &program, request, brief, visit, err);
    /* The port may have its own copy of what the original defines. */
    if (!ran && err->cause == UG_CAUSE_COMPILE && request->kernels.has_main &&
        code->files.count > request->port.count && strstr(err->message, "multiple definition")) {
        code->files.count = request->port.count;
        code->watched = NULL;
        brief.watched_functions.count = 0;
        ran = watch(arena, &program, request, brief, visit, err);
    }
    const struct ug_account *account = &visit->account;
    if (ran)
        *err = (struct ug_error){0};
    if (account->seen.launches.count || !ran)
        return account->seen.launches.count;
    const struct ug_finding *fault = account->run.findings.items;
    if (account->run.findings.count)
        return ug_fail(err, fault->cause, fault->place, "%s", fault->message);
    return ug_fail(err, UG_CAUSE_CASE, UG_NOWHERE, "the program never launches %s: it %s",
                   brief.watched_kernels.count == 1 ? brief.watched_kernels.items[0]
                                                    : "its kernels",
                   ug_ending_text(arena, visit));
}

/* "void (anonymous namespace)::scale<double>(double*)" gives "scale<double>". */
static const char *instance_in(struct ug_arena *arena, char *line, const char *name)
{
    static const char anonymous[] = "(anonymous namespace)::";
    for (char *at; (at = strstr(line, anonymous));)
        memmove(at, at + strlen(anonymous), strlen(at + strlen(anonymous)) + 1);
    const char *start = strstr(line, ug_format(arena, "%s<", name));
    int depth = 0;
    for (const char *at = start; at && *at; at++)
        if (!(depth += (*at == '<') - (*at == '>')) && *at == '>')
            return ug_strndup(arena, start, (size_t)(at + 1 - start));
    return NULL;
}

struct ug_strings ug_seen_instances(struct ug_arena *arena, const struct ug_sightings *seen)
{
    struct ug_strings names = {0}, instances = {0};
    struct ug_process process = {0};
    struct ug_error ignored;
    const char *demangler = ug_program_find(arena, "c++filt");
    if (!demangler)
        return instances;
    UG_ADD(arena, &process.arguments, demangler);
    UG_EACH (launch, seen->launches) {
        const char *mangled = strstr(launch->symbol, "_Z");
        UG_ADD(arena, &names, launch->name);
        UG_ADD(arena, &process.arguments, mangled ? mangled : launch->symbol);
    }
    UG_EACH (calls, seen->calls) {
        UG_ADD(arena, &names, calls->name);
        UG_ADD(arena, &process.arguments, calls->symbol);
    }
    if (!ug_process_run(arena, &process, (struct ug_deadline){ug_now() + DEMANGLING_SECONDS},
                        &ignored))
        return instances;
    char *rest = ug_strdup(arena, process.output);
    for (size_t k = 0; k < names.count && rest; k++)
        UG_ADD(arena, &instances, instance_in(arena, strsep(&rest, "\n"), names.items[k]));
    return instances;
}
