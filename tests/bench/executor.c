/* tests/bench/executor.c: each number system's time on one core, as a ratio to its limit. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "gpu/gpu.h"
#include "harness/case/case.h"
#include "reference/number/function.h"
#include "reference/reference.h"
#include "reference/run/tape.h"
#include "tests/bench/workloads.h"

enum { REPEATS = 3, BATCH = 256 };

struct subject {
    struct ug_case loaded;
    struct ug_lifted lifted[UG_SIDE_COUNT];
    struct ug_program *programs[UG_SIDE_COUNT];
};

static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void require(bool succeeded, const struct ug_error *err)
{
    if (succeeded)
        return;
    fprintf(stderr, "%s:%d: %s\n", err->file, err->line, err->message);
    exit(EXIT_FAILURE);
}

static void prepare(struct subject *subject, const struct workload *workload, bool enlarged)
{
    struct ug_error err;
    struct ug_toolchain tools;
    const char *settings[UG_COUNT(workload->settings)];
    struct ug_case_choice choice = {settings};
    for (size_t k = 0; k < UG_COUNT(settings) && workload->settings[k]; k++)
        settings[choice.setting_count++] =
            enlarged && !k ? workload->ten_times : workload->settings[k];
    *subject = (struct subject){0};
    struct ug_arena *arena = &subject->loaded.arena;
    require(ug_case_load(&subject->loaded, workload->folder, &choice, &err) &&
                ug_toolchain_find(arena, &tools, &err),
            &err);
    for (int side = 0; side < UG_SIDE_COUNT; side++) {
        struct ug_build build = {&tools, &subject->loaded.code[side], &subject->loaded.jobs[side]};
        require(ug_lift_analysis(arena, &build, &subject->lifted[side], &err), &err);
        require(
            (subject->programs[side] = ug_program_load(arena, &subject->lifted[side], NULL, &err)),
            &err);
    }
}

static void execute(const struct subject *subject, enum ug_side side, struct ug_run_options options,
                    struct ug_run *run)
{
    struct ug_error err = {.message = "the case has a bug"};
    options.limits = subject->loaded.limits;
    options.precision = PRECISION;
    require(ug_execute(subject->programs[side], &subject->loaded.jobs[side], &options, run, &err) &&
                run->outputs,
            &err);
}

static double time_executor(const struct subject *subject, enum ug_side side,
                            struct ug_run_options options, int repeats)
{
    double best = INFINITY;
    for (int repeat = 0; repeat < repeats; repeat++) {
        struct ug_run run;
        double start = cpu_seconds();
        execute(subject, side, options, &run);
        best = fmin(best, cpu_seconds() - start);
        ug_run_free(&run);
    }
    return best;
}

/* Like the executor, the limit is given fresh memory for its outputs. */
static double time_limit(const struct subject *subject,
                         void (*work)(const struct ug_job *, void *const *))
{
    const struct ug_job *job = &subject->loaded.jobs[UG_ORIGINAL];
    double best = INFINITY;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        struct ug_arena arena = {0};
        void **buffers = UG_NEW(&arena, void *, job->buffers.count);
        for (size_t k = 0; k < job->buffers.count; k++) {
            const struct ug_buffer *buffer = &job->buffers.items[k];
            size_t size = buffer->count * buffer->element_size;
            buffers[k] =
                buffer->bytes ? ug_copy(&arena, buffer->bytes, size) : ug_alloc(&arena, size);
        }
        double start = cpu_seconds();
        work(job, buffers);
        best = fmin(best, cpu_seconds() - start);
        ug_arena_free(&arena);
    }
    return best;
}

static double time_batch(const struct ug_tape *tape, size_t first, mpfr_t operands[BATCH][3],
                         mpfr_ptr result)
{
    size_t count = UG_MIN(BATCH, tape->count - first);
    const struct ug_node *nodes = &tape->nodes[first];
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 3 && nodes[i].kind == UG_NODE_OPERATION; k++) {
            const struct ug_node *operand = &tape->nodes[nodes[i].operands[k]];
            mpfr_set_d(operands[i][k], operand->value, MPFR_RNDN);
            /* A computed value has digits all the way down, which MPFR's time depends on. */
            if (operand->value != trunc(2 * operand->value) / 2)
                mpfr_nextabove(operands[i][k]);
        }
    double start = cpu_seconds();
    for (size_t i = 0; i < count; i++)
        if (nodes[i].kind == UG_NODE_OPERATION)
            ug_function_exact(nodes[i].fn, result,
                              (mpfr_srcptr[3]){operands[i][0], operands[i][1], operands[i][2]});
    double end = cpu_seconds();
    return end - start - (cpu_seconds() - end);
}

/* For code too long to write again by hand: the original's MPFR calls alone, in a tight loop. */
static double time_replay(const struct subject *subject)
{
    struct ug_run run;
    execute(subject, UG_ORIGINAL, (struct ug_run_options){UG_SYSTEM_MPFR, .record = true}, &run);
    require(run.tape, &(struct ug_error){.message = "the run is too long to replay"});
    mpfr_t operands[BATCH][3], result;
    mpfr_init2(result, PRECISION);
    for (size_t i = 0; i < BATCH; i++)
        mpfr_inits2(PRECISION, operands[i][0], operands[i][1], operands[i][2], NULL);
    double total = 0;
    for (size_t first = 0; first < run.tape->count; first += BATCH)
        total += time_batch(run.tape, first, operands, result);
    for (size_t i = 0; i < BATCH; i++)
        mpfr_clears(operands[i][0], operands[i][1], operands[i][2], NULL);
    mpfr_clear(result);
    ug_run_free(&run);
    return total;
}

static void measure(const struct workload *workload)
{
    static const struct ug_run_options runs[] = {
        {.check = true}, {UG_SYSTEM_DOUBLE}, {UG_SYSTEM_MPFR}};
    struct subject subject, large;
    prepare(&subject, workload, false);
    prepare(&large, workload, true);
    double native = time_limit(&subject, workload->native), usual = 0, enlarged = 0;
    double by_hand =
        workload->by_hand ? time_limit(&subject, workload->by_hand) : time_replay(&subject);
    printf("%-14s", workload->name);
    for (size_t k = 0; k < UG_COUNT(runs); k++) {
        double seconds = time_executor(&subject, UG_PORT, runs[k], REPEATS);
        printf(" %13.1f", seconds / (runs[k].system == UG_SYSTEM_MPFR ? by_hand : native));
        usual += seconds;
        enlarged += time_executor(&large, UG_PORT, runs[k], 1);
    }
    printf(" %13.1f %13.1f\n", time_executor(&subject, UG_ORIGINAL, runs[2], REPEATS) / by_hand,
           enlarged / usual);
    fflush(stdout);
    ug_arena_free(&subject.loaded.arena);
    ug_arena_free(&large.loaded.arena);
}

int main(int argc, char **argv)
{
    printf("%-14s %13s %13s %13s %13s %13s\n", "", "checked IEEE", "double", "port MPFR",
           "original MPFR", "ten times");
    printf("%-14s %13s %13s %13s %13s %13s\n", "against", "native -O2", "native -O2",
           "MPFR by hand", "MPFR by hand", "usual size");
    for (size_t k = 0; k < WORKLOAD_COUNT; k++)
        if (argc < 2 || strstr(workloads[k].name, argv[1]))
            measure(&workloads[k]);
    return EXIT_SUCCESS;
}
