/* tests/side.h: one side of a case, opened as a check opens it, with no GPU. */
#pragma once
#include <stdlib.h>

#include "base/unit.h"
#include "harness/case/case.h"
#include "harness/runs/side.h"

/* It starts as zeros, and must not be moved while it is open. */
struct side {
    struct ug_case loaded; /* its arena lasts until the side is closed */
    struct ug_job *job;    /* its params and data may be changed between runs */
    struct ug_check_options checking;
    struct ug_side_twin twin;
};

/* Of the case that `loaded` holds already. Call close_side either way. */
static inline bool open_loaded_side(struct side *side, enum ug_side which, struct ug_error *err)
{
    struct ug_means means = {&side->checking, .jobs = 2};
    side->job = &side->loaded.jobs[which];
    return ug_toolchain_find(&side->loaded.arena, &means.tools, err) &&
           ug_side_open(&side->twin, &means, &side->loaded.code[which], side->job, 0, err);
}

/* At its small size. A relative path starts from $ULPGATE_SOURCE, where that is set. */
static inline bool open_side(struct side *side, const char *path, enum ug_side which,
                             struct ug_error *err)
{
    struct ug_arena names = {0};
    const char *root = getenv("ULPGATE_SOURCE");
    path = root && *path != '/' ? ug_format(&names, "%s/%s", root, path) : path;
    *side = (struct side){0};
    bool is_loaded =
        ug_case_load(&side->loaded, path, &(struct ug_case_choice){.small = true}, err);
    ug_arena_adopt(&side->loaded.arena, &names);
    return is_loaded && open_loaded_side(side, which, err);
}

/* Under the case's limits. Call ug_run_free either way. */
static inline bool run_side(const struct side *side, struct ug_run_options options,
                            struct ug_run *run, struct ug_error *err)
{
    options.limits = side->loaded.limits;
    return ug_side_run(&side->twin, side->job, &options, run, err);
}

static inline bool units_of_side(struct side *side, struct ug_units *units, struct ug_error *err)
{
    *units = (struct ug_units){0};
    return ug_units_read(&side->loaded.arena, side->twin.twin.units, side->twin.program.root, units,
                         err);
}

static inline void close_side(struct side *side)
{
    ug_side_close(&side->twin);
    ug_arena_free(&side->loaded.arena);
}
