/* tests/bench/executor.c: each number system's time on one core, as a ratio to its limit. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "gpu/gpu.h"
#include "reference/reference.h"
#include "tests/bench/yardsticks.h"

struct subject {
    struct ug_case loaded;
    struct ug_lifted lifted[UG_SIDE_COUNT];
    struct ug_program *programs[UG_SIDE_COUNT];
};

static void prepare(struct subject *subject, const struct workload *workload, bool enlarged)
{
    struct ug_error err;
    struct ug_toolchain tools;
    *subject = (struct subject){0};
    struct ug_arena *arena = &subject->loaded.arena;
    load_workload(&subject->loaded, workload, enlarged);
    require(ug_toolchain_find(arena, &tools, &err), &err);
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

static double time_replay(const struct subject *subject)
{
    struct ug_run run;
    execute(subject, UG_ORIGINAL, (struct ug_run_options){UG_SYSTEM_MPFR, .record = true}, &run);
    require(run.tape, &(struct ug_error){.message = "the run is too long to replay"});
    double total = time_tape(run.tape);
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
    double native = time_limit(&subject.loaded, workload->native), usual = 0, enlarged = 0;
    double by_hand =
        workload->by_hand ? time_limit(&subject.loaded, workload->by_hand) : time_replay(&subject);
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
