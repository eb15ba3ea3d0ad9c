/* tests/bench/executor.c: each number system's time on one core, as a ratio to its limit. A run's
 * time is that of its twin's whole process. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "tests/bench/yardsticks.h"
#include "tests/side.h"

static void prepare(struct side *side, enum ug_side which, const struct workload *workload,
                    bool enlarged)
{
    struct ug_error err;
    *side = (struct side){0};
    load_workload(&side->loaded, workload, enlarged);
    require(open_loaded_side(side, which, &err), &err);
}

static void execute(const struct side *side, struct ug_run_options options, struct ug_run *run)
{
    struct ug_error err = {.message = "the case has a bug"};
    options.precision = PRECISION;
    require(run_side(side, options, run, &err) && run->outputs, &err);
}

static double childrens_seconds(void)
{
    struct rusage used;
    getrusage(RUSAGE_CHILDREN, &used);
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           1e-6 * (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec);
}

static double time_executor(const struct side *side, struct ug_run_options options, int repeats)
{
    double best = INFINITY;
    for (int repeat = 0; repeat < repeats; repeat++) {
        struct ug_run run;
        double start = childrens_seconds();
        execute(side, options, &run);
        best = fmin(best, childrens_seconds() - start);
        ug_run_free(&run);
    }
    return best;
}

static double time_replay(const struct side *original)
{
    struct ug_run run;
    execute(original, (struct ug_run_options){UG_SYSTEM_MPFR, .record = true}, &run);
    require(run.tape, &(struct ug_error){.message = "the run is too long to replay"});
    double total = time_tape(run.tape);
    ug_run_free(&run);
    return total;
}

static void measure(const struct workload *workload)
{
    static const struct ug_run_options runs[] = {
        {.check = true}, {UG_SYSTEM_DOUBLE}, {UG_SYSTEM_MPFR}};
    struct side port, original, large;
    prepare(&port, UG_PORT, workload, false);
    prepare(&original, UG_ORIGINAL, workload, false);
    prepare(&large, UG_PORT, workload, true);
    double native = time_limit(&original.loaded, workload->native), usual = 0, enlarged = 0;
    double by_hand = workload->by_hand ? time_limit(&original.loaded, workload->by_hand)
                                       : time_replay(&original);
    printf("%-14s", workload->name);
    for (size_t k = 0; k < UG_COUNT(runs); k++) {
        double seconds = time_executor(&port, runs[k], REPEATS);
        printf(" %13.1f", seconds / (runs[k].system == UG_SYSTEM_MPFR ? by_hand : native));
        usual += seconds;
        enlarged += time_executor(&large, runs[k], 1);
    }
    printf(" %13.1f %13.1f\n", time_executor(&original, runs[2], REPEATS) / by_hand,
           enlarged / usual);
    fflush(stdout);
    close_side(&port);
    close_side(&original);
    close_side(&large);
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
