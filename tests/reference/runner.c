#include "tests/reference/runner.h"

#include <stdlib.h>

#include "base/file.h"
#include "gpu/gpu.h"
#include "harness/case/case.h"

struct runner {
    struct ug_case loaded;
    struct ug_lifted analysis, shipping;
    const struct ug_program *program;
    const char *source;
    UG_LIST(struct ug_run *) runs;
    struct ug_error err;
};

int compile_kernels(void **state)
{
    struct runner *runner = *state = calloc(1, sizeof *runner);
    struct ug_arena *arena = &runner->loaded.arena, names = {0};
    const char *folder = ug_format(&names, "%s/tests/reference/data", getenv("ULPGATE_SOURCE"));
    struct ug_error *err = &runner->err;
    struct ug_toolchain tools;
    struct ug_build build = {&tools, &runner->loaded.code[UG_PORT], &runner->loaded.jobs[UG_PORT]};
    bool ready =
        ug_case_load(&runner->loaded, ug_format(&names, "%s/kernels.yaml", folder),
                     &(struct ug_case_choice){0}, err) &&
        (runner->source =
             ug_file_read(arena, ug_format(&names, "%s/kernels.cu", folder), 1 << 20, NULL, err)) &&
        ug_toolchain_find(arena, &tools, err) &&
        ug_lift_analysis(arena, &build, &runner->analysis, err) &&
        ug_lift_shipping(arena, &build, &runner->shipping, err) &&
        (runner->program = ug_program_load(arena, &runner->analysis, &runner->shipping, err));
    ug_arena_free(&names);
    if (!ready)
        print_error("%s:%d: %s\n", err->file, err->line, err->message);
    return ready ? 0 : -1;
}

int free_kernels(void **state)
{
    struct runner *runner = *state;
    UG_EACH (run, runner->runs)
        ug_run_free(*run);
    ug_arena_free(&runner->loaded.arena);
    free(runner);
    return 0;
}

static uint64_t size_or(int given, int usual)
{
    return given < 0 ? 0 : given ? given : usual;
}

const struct ug_run *run_kernel(void *state, struct request request)
{
    struct runner *runner = state;
    struct ug_job *job = &runner->loaded.jobs[UG_PORT];
    uint64_t params[] = {request.which, size_or(request.blocks, 2), size_or(request.threads, 64),
                         (uint64_t)request.v};
    for (size_t k = 0; k < UG_COUNT(params); k++)
        job->params.items[k].bits = params[k];
    request.options.limits = runner->loaded.limits;
    request.options.limits.steps = request.steps ? request.steps : 1000000;
    request.options.precision = 127;
    struct ug_arena *arena = &runner->loaded.arena;
    struct ug_run *run = *UG_PUSH(arena, runner->runs, UG_NEW(arena, struct ug_run, 1));
    runner->err = (struct ug_error){0};
    if (!ug_execute(runner->program, job, &request.options, run, &runner->err) && !request.may_fail)
        fail_msg("line %d: %s", runner->err.line, runner->err.message);
    return run;
}

const struct ug_error *last_error(void *state)
{
    return &((struct runner *)state)->err;
}

int line_of(void *state, const char *name)
{
    struct runner *runner = state;
    const char *mark = strstr(runner->source, ug_format(&runner->loaded.arena, "// [%s]", name));
    assert_non_null(mark);
    int line = 1;
    for (const char *at = runner->source; at < mark; at++)
        line += *at == '\n';
    return line;
}

void assert_clean(const struct ug_run *run)
{
    UG_EACH (finding, run->findings)
        fail_msg("line %d: %s", finding->place.line, finding->message);
    assert_non_null(run->outputs);
}

const struct ug_finding *assert_first(void *state, const struct ug_findings *list,
                                      enum ug_cause cause, const char *line, const char *words)
{
    assert_true(list->count > 0);
    const struct ug_finding *finding = &list->items[0];
    if (finding->cause != cause || !strstr(finding->message, words))
        fail_msg("%s on line %d: \"%s\", not \"%s\"", ug_cause_name(finding->cause),
                 finding->place.line, finding->message, words);
    assert_int_equal(finding->place.line, line_of(state, line));
    assert_non_null(finding->hint);
    return finding;
}
