/* tests/bench/host.c: the time of host code in a twin, as a ratio to its limit. */
#include <ftw.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "gpu/process.h"
#include "gpu/twin.h"
#include "reference/run/visit.h"
#include "tests/bench/yardsticks.h"

static const char *const sources[] = {
    "tests/bench/hosted.c",
    "tests/bench/workloads.c",
    "cases/vector-add/original.c",
    "cases/heat-step/original.c",
    "cases/matrix-product/original.c",
    "cases/softmax/original.c",
    "cases/flash/original/flash.c",
    "cases/flash/original/helmholtz.c",
    "cases/flash/original/saturation.c",
};

struct bench {
    struct ug_arena arena;
    struct ug_twin twin;
    const char *root, *scratch, *input, *preloads;
    int runs;
};

static void build(struct bench *bench)
{
    struct ug_arena *arena = &bench->arena;
    struct ug_error err;
    struct ug_toolchain tools;
    struct ug_strings preloads = {0};
    struct ug_code code = {.root = bench->root, .arch = "sm_90"};
    for (size_t k = 0; k < UG_COUNT(sources); k++)
        UG_PUSH(arena, code.files, ug_canonical_path(arena, sources[k]));
    static const char *const flags[] = {"-O2", "-I.", "-lmpfr"};
    for (size_t k = 0; k < UG_COUNT(flags); k++)
        UG_PUSH(arena, code.flags, flags[k]);
    struct ug_deadline never = {0};
    require(ug_toolchain_find(arena, &tools, &err) &&
                ug_twin_of_sources(arena, &tools, &code, 2, never, &bench->twin, &err) &&
                ug_twin_preloads(arena, &tools, never, &preloads, &err),
            &err);
    bench->preloads = ug_format(arena, "LD_PRELOAD=%s", UG_JOINED(arena, preloads, ":"));
}

struct task {
    size_t workload;
    const struct ug_job *job;
};

static void write_word(FILE *out, size_t word)
{
    fwrite(&word, sizeof word, 1, out);
}

/* As hosted.c reads it. */
static void write_task(FILE *out, const void *context)
{
    const struct task *task = context;
    write_word(out, task->workload);
    write_word(out, task->job->params.count);
    UG_EACH (param, task->job->params)
        write_word(out, param->bits);
    write_word(out, task->job->buffers.count);
    UG_EACH (buffer, task->job->buffers) {
        write_word(out, buffer->count);
        write_word(out, buffer->element_size);
        write_word(out, buffer->bytes ? buffer->count : 0);
        if (buffer->bytes)
            fwrite(buffer->bytes, buffer->element_size, buffer->count, out);
    }
}

/* Returns the seconds that the program says its work took. */
static double visit(struct bench *bench, struct ug_brief brief, struct ug_account *account)
{
    struct ug_arena *arena = &bench->arena;
    struct ug_error err;
    brief.folder = ug_format(arena, "%s/%d", bench->scratch, bench->runs++);
    brief.units = bench->twin.units;
    brief.root = bench->root;
    brief.input = bench->input;
    brief.arch = "sm_90";
    brief.pace = 1;
    const char *path = ug_format(arena, "%s/brief", brief.folder), *output = NULL;
    struct ug_process process = {0};
    UG_ADD(arena, &process.arguments, bench->twin.program);
    UG_ADD(arena, &process.settings, bench->preloads,
           ug_format(arena, UG_BRIEF_VARIABLE "=%s", path));
    require(ug_make_folders(ug_format(arena, "%s/files", brief.folder), &err) &&
                ug_brief_write(path, &brief, &err) &&
                ug_process_run(arena, &process, (struct ug_deadline){0}, &err) &&
                (output = ug_file_read(arena, ug_format(arena, "%s/output", brief.folder), 4096,
                                       NULL, &err)),
            &err);
    require(ug_account_read(arena, ug_format(arena, "%s/account", brief.folder), account) &&
                !account->is_stopped && !account->status && !account->signal,
            &(struct ug_error){.message = "the twin did not run to its end"});
    return 1e-9 * strtod(output, NULL);
}

static double time_twin(struct bench *bench, struct ug_brief brief)
{
    double best = INFINITY;
    for (int repeat = 0; repeat < REPEATS; repeat++)
        best = fmin(best, visit(bench, brief, &(struct ug_account){0}));
    return best;
}

static double time_replay(struct bench *bench, struct ug_brief wide)
{
    struct ug_account account;
    wide.options.record = true;
    visit(bench, wide, &account);
    require(account.run.tape, &(struct ug_error){.message = "the run is too long to replay"});
    return time_tape(account.run.tape);
}

static void measure(struct bench *bench, const struct workload *workload)
{
    struct ug_error err;
    struct ug_case loaded = {0};
    load_workload(&loaded, workload, false);
    struct task task = {workload - workloads, &loaded.jobs[UG_ORIGINAL]};
    require(ug_file_write(bench->input, write_task, &task, &err), &err);
    struct ug_brief checked = {{.limits = loaded.limits, .check = true}, .surveys = true};
    struct ug_brief wide = {{UG_SYSTEM_MPFR, loaded.limits, .precision = PRECISION}};
    double by_hand =
        workload->by_hand ? time_limit(&loaded, workload->by_hand) : time_replay(bench, wide);
    printf("%-14s %13.1f %13.1f\n", workload->name,
           time_twin(bench, checked) / time_limit(&loaded, workload->native),
           time_twin(bench, wide) / by_hand);
    fflush(stdout);
    ug_arena_free(&loaded.arena);
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *at)
{
    (void)info, (void)kind, (void)at;
    return remove(path);
}

int main(int argc, char **argv)
{
    struct bench bench = {0};
    bench.root = ug_canonical_path(&bench.arena, ".");
    build(&bench);
    bench.scratch = mkdtemp((char[]){"/tmp/ulpgate-bench-XXXXXX"});
    require(bench.scratch, &(struct ug_error){.message = "cannot make a temporary folder"});
    bench.input = ug_format(&bench.arena, "%s/input", bench.scratch);
    printf("%-14s %13s %13s\n", "", "checked IEEE", "original MPFR");
    printf("%-14s %13s %13s\n", "against", "native -O2", "MPFR by hand");
    printf("%-14s %13d %13d\n", "target", 10, 2);
    for (size_t k = 0; k < WORKLOAD_COUNT; k++)
        if (argc < 2 || strstr(workloads[k].name, argv[1]))
            measure(&bench, &workloads[k]);
    nftw(bench.scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    ug_arena_free(&bench.arena);
    return EXIT_SUCCESS;
}
