/* harness/search/lab.h: runs a case on many inputs, with as few builds as they allow.
 *
 * Work is counted from what the runs did, and never from the clock, so that a search ends at the
 * same input on any machine. Its unit is about a microsecond of one core. */
#pragma once
#include "harness/runs/runs.h"
#include "harness/search/space.h"

/* One input, and the runs that were made on it. Only `point` is the caller's to set. */
struct ug_specimen {
    struct ug_point point;
    struct ug_case loaded;
    struct ug_subject subject;
    struct ug_runs runs;
    bool is_ready;                   /* the case allows the input, and compiles for it */
    const struct ug_array *from_gpu; /* the port's outputs, after ug_run_on_gpu; or NULL */
    double work;
};

struct ug_lab {
    struct ug_arena arena;
    struct ug_space *space;
    struct ug_check_options options; /* emulated, and silent */
    struct ug_means means;
    const struct ug_device *gpu; /* NULL unless many inputs can share a process on one */
    UG_LIST(struct ug_lab_build *) builds;
    double work;
};

/* Also gives the space its literals. Call ug_lab_close either way. */
bool ug_lab_open(struct ug_lab *lab, struct ug_space *space, const struct ug_check_options *options,
                 struct ug_error *err);
void ug_lab_close(struct ug_lab *lab);

/* Makes the specimens ready, and calls `examine` for each that is, side by side. */
void ug_examine(struct ug_lab *lab, struct ug_specimen *specimens, size_t count,
                void (*examine)(void *context, struct ug_specimen *specimen, size_t index),
                void *context);
/* All in one process. They have the same params, and each has come to its end in the executor with
 * no fault, so that none can harm the GPU. */
void ug_run_on_gpu(struct ug_lab *lab, struct ug_specimen *const *specimens, size_t count);
void ug_specimen_free(struct ug_specimen *specimen);

/* Made now, unless it was before. Never NULL. `name` tells it from the side's other runs. */
const struct ug_trial *ug_specimen_run(struct ug_specimen *specimen, const char *name,
                                       enum ug_side side, struct ug_run_options options);
/* The original if there is one, or else the port. */
enum ug_side ug_reference_side(const struct ug_specimen *specimen);
