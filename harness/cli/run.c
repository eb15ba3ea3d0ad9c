#include <pthread.h>
#include <unistd.h>

#include "base/file.h"
#include "gpu/process.h"
#include "harness/case/flags.h"
#include "harness/check/program.h"
#include "harness/cli/console.h"
#include "harness/cli/progress.h"
#include "harness/cli/publish.h"
#include "harness/suite/quote.h"
#include "reports/escape.h"

enum { DEFAULT_TIMEOUT = 600, TICK_NANOSECONDS = 100000000 };

static bool add_file(struct ug_options *options, struct ug_whole_side *side, const char *name)
{
    struct ug_arena *arena = &options->arena;
    bool is_source = ug_names_source(name);
    const char *on_path = is_source || strchr(name, '/') || access(name, F_OK) == 0
                              ? NULL
                              : ug_program_find(arena, name);
    const char *path = on_path ? on_path : ug_canonical_path(arena, name);
    if (access(path, R_OK) != 0)
        return !ug_complain("%s: cannot read: %m", name);
    if (side->executable || (!is_source && side->code.files.count))
        return !ug_complain("%s: name either sources or one program, and put the arguments of "
                            "sources after --",
                            name);
    ug_claim_input(&options->claims, path, is_source ? "the source" : "the program");
    if (is_source)
        UG_PUSH(arena, side->code.files, path);
    else
        side->executable = path;
    return true;
}

static bool read_side(struct ug_options *options, struct ug_whole_program *program,
                      enum ug_side which, struct ug_strings names, struct ug_strings flags)
{
    struct ug_whole_side *side = &program->sides[which];
    struct ug_error error;
    side->code = (struct ug_code){program->root, .is_port = which == UG_PORT,
                                  .shares_flags = !options->original_flags.count};
    UG_EACH (name, names)
        if (!add_file(options, side, *name))
            return false;
    UG_EACH (text, flags)
        if (!ug_add_flags(&options->arena, &side->code, *text, true, &(struct ug_job){0}, &error))
            return !ug_complain("--flags: %s", error.message);
    return true;
}

static const char *name_of(struct ug_arena *arena, const char *path)
{
    const char *file = basename(path);
    return ug_names_source(file) ? ug_strndup(arena, file, (size_t)(strrchr(file, '.') - file))
                                 : file;
}

static bool read_program(struct ug_options *options, struct ug_whole_program *program)
{
    struct ug_strings names = options->operands;
    names.count = options->first_argument;
    *program = (struct ug_whole_program){
        .root = ug_canonical_path(&options->arena, "."),
        .has_original = options->sources.count,
        .arguments = {options->operands.items + names.count, options->operands.count - names.count},
        .arch = options->arch,
        .budget = options->budget,
        .seed = options->model.choice.has_seed ? options->model.choice.seed : 1,
        .steps = options->steps.value > 0 ? (uint64_t)options->steps.value : 0,
        .timeout = options->timeout ? options->timeout : DEFAULT_TIMEOUT,
        .input = STDIN_FILENO,
    };
    if (!names.count)
        return !ug_complain("name the sources, or the program, before --");
    if (!read_side(options, program, UG_PORT, names, options->flags) ||
        !read_side(options, program, UG_ORIGINAL, options->sources,
                   options->original_flags.count ? options->original_flags : options->flags))
        return false;
    if (options->flags.count && program->sides[UG_PORT].executable &&
        !program->sides[UG_ORIGINAL].code.files.count)
        return !ug_complain("--flags is for sources, and %s is built already", names.items[0]);
    UG_EACH (argument, program->arguments)
        if (access(*argument, R_OK) == 0)
            ug_claim_input(&options->claims, *argument, "the program's input");
    program->name = name_of(&options->arena, names.items[0]);
    return true;
}

/* A run is one long wait, so a thread of its own keeps the time on the screen moving. */
struct ticker {
    pthread_mutex_t lock;
    const char *name;
    char activity[128];
    atomic_bool is_done;
};

static void note_activity(void *context, const char *activity)
{
    struct ticker *ticker = context;
    pthread_mutex_lock(&ticker->lock);
    snprintf(ticker->activity, sizeof ticker->activity, "%s", activity);
    pthread_mutex_unlock(&ticker->lock);
}

static void *tick(void *context)
{
    struct ticker *ticker = context;
    struct ug_progress progress = {0};
    for (double start = ug_now(); !ticker->is_done;) {
        pthread_mutex_lock(&ticker->lock);
        ug_progress_show(&progress, 0, 1, ticker->name, ticker->activity, ug_now() - start);
        pthread_mutex_unlock(&ticker->lock);
        nanosleep(&(struct timespec){.tv_nsec = TICK_NANOSECONDS}, NULL);
    }
    ug_progress_clear(&progress);
    return NULL;
}

static void check(struct ug_options *options, const struct ug_whole_program *program,
                  struct ug_result *result)
{
    struct ticker ticker = {PTHREAD_MUTEX_INITIALIZER, program->name};
    struct ug_check_options how = options->model.options;
    how.jobs = options->jobs;
    how.cancel = ug_catch_interrupts();
    how.progress = note_activity;
    how.context = &ticker;
    pthread_t thread;
    bool ticks = !options->quiet && pthread_create(&thread, NULL, tick, &ticker) == 0;
    ug_check_program(program, &how, result);
    ticker.is_done = true;
    if (ticks)
        pthread_join(thread, NULL);
}

static void describe(const struct ug_options *options, struct ug_result *result)
{
    struct ug_arena *arena = &result->arena;
    struct ug_strings words = {0};
    UG_ADD(arena, &words, "ulpgate");
    for (char **word = options->argv; *word; word++)
        UG_ADD(arena, &words, ug_escape(arena, UG_AS_SHELL, *word));
    result->command = UG_JOINED(arena, words, " ");
    result->path = ug_strdup(arena, options->operands.items[0]);
    result->port_flags = options->flags.count ? UG_JOINED(arena, options->flags, " ") : NULL;
    result->original_flags =
        options->original_flags.count ? UG_JOINED(arena, options->original_flags, " ") : NULL;
    ug_quote_source(result);
}

static int run(struct ug_options *options)
{
    struct ug_whole_program program;
    struct ug_publisher publisher;
    if (!read_program(options, &program))
        return UG_ERROR;
    size_t count = program.arguments.count;
    const char *variant = count ? UG_JOINED(&options->arena, program.arguments, " ") : NULL;
    struct ug_results title = {&(struct ug_result){.name = program.name,
                                                   .path = options->operands.items[0],
                                                   .variant = variant},
                               1};
    if (!ug_publish_begin(&publisher, options) ||
        !ug_publish_expect(&publisher, &title, &title, &title))
        return UG_ERROR;
    struct ug_result result;
    check(options, &program, &result);
    result.variant = ug_strdup(&result.arena, variant);
    describe(options, &result);
    if (ug_interrupted())
        ug_arena_free(&result.arena);
    else
        ug_publish(&publisher, &result);
    return ug_publish_end(&publisher);
}

const struct ug_command ug_program_command = {
    "run",
    "check a whole program, with no case file",
    "[OPTION...] SOURCE... [-- ARGUMENT...]\n       ulpgate run [OPTION...] PROGRAM [ARGUMENT...]",
    "Builds the sources as nvcc would, or takes a PROGRAM from `ulpgate build`, and checks one "
    "run.\n"
    "Its results are compared with what the --original prints, or else with its own CPU version,\n"
    "or else with themselves in MPFR. It runs several times, and your files stay as they are.\n\n"
    "Exit status: 0 pass, 1 drift, 2 error, 3 bug, 4 flaky, 5 undecided.",
    1,
    SIZE_MAX,
    UG_FOR_PROGRAMS | UG_FOR_REPORTS,
    run};
