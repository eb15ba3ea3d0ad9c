/* harness/cli/options.h: the options of the commands that check cases or make reports. */
#pragma once
#include "harness/suite/dumps.h"
#include "harness/suite/inputs.h"
#include "reports/formats.h"

/* A command takes the options of some groups. */
enum {
    UG_FOR_RUNS = 1,
    UG_FOR_CHECK = 2,
    UG_FOR_REPORTS = 4,
    UG_FOR_BISECT = 8,
    UG_FOR_BUDGET = 16,
    UG_FOR_COMPARE = 32,
    UG_FOR_SHOW = 64,
    UG_FOR_PROGRAMS = 128,
    UG_FOR_BUILD = 512,
    UG_FOR_SWEEP = 1024,
    UG_FOR_INIT = 2048,
};

struct ug_optional {
    bool given;
    int64_t value;
};

struct ug_options {
    struct ug_arena arena; /* also for the command's own use */
    struct ug_strings operands;
    size_t first_argument; /* of the operands, those from here are for the user's program */
    char **argv;           /* from the name of the command on */

    struct ug_task model; /* what every task starts from */
    struct ug_strings settings;
    struct ug_selection selection;
    int jobs, shard, shard_count, seeds;
    bool help, names_gpu, resume, list, verbose, quiet, side_by_side, partial;

    const char *reports[UG_REPORT_COUNT]; /* "-" for standard output */
    const char *baseline, *witness;
    struct ug_claims claims; /* the files that no report may replace */
    double factor, margin;
    double min_coverage; /* in percent, or NAN */

    const char *param;
    struct ug_optional from, to, steps;

    struct ug_budget budget;
    struct ug_dump got, want;

    struct ug_strings sources, flags, original_flags;
    const char *arch;
    const char *against, *x_range, *y_range;
    int samples, precision, timeout;
    bool cuda_math;

    const char *kernel, *function, *output;
};

/* To add one, define it in a file of its own and list it in main.c. */
struct ug_command {
    const char *name, *summary, *operands, *description;
    size_t fewest, most; /* operands */
    unsigned groups;
    int (*run)(struct ug_options *options); /* returns the exit status */
};

/* Parses the options that follow argv[0], and unless they are wrong or ask for help, runs it. */
int ug_run_command(const struct ug_command *command, int argc, char **argv);
/* By its suffix: of C, C++, CUDA or Fortran, or an object or library that goes with them. */
bool ug_names_source(const char *name);
