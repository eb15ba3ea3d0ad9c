/* harness/suite/task.h: one case with one choice of params, and how a suite is made of them. */
#pragma once
#include "base/text.h"
#include "harness/case/witness.h"
#include "harness/check/check.h"

struct ug_task {
    const char *path;                /* as the user would type it */
    const struct ug_case_file *file; /* NULL with a problem */
    const struct ug_case *outline;   /* see ug_task_outline; whoever changes `choice` clears it */
    const char *name;
    const char *problem; /* why there is no case to check at `path`, or NULL */
    bool is_skipped;     /* by the selection */
    size_t title_width;  /* of its name and params, about */
    double timeout;
    const struct ug_witness *witness; /* that `choice` comes from, or NULL */
    struct ug_case_choice choice;
    struct ug_check_options options;
};

struct ug_tasks {
    struct ug_task *items;
    size_t count, capacity;
};

/* Each list holds shell patterns. An empty one selects every case, or skips none. */
struct ug_selection {
    struct ug_strings names, tags, skipped_names, skipped_tags;
};

/* Appends a copy of `model` for each case at or under `path` and each combination of its
 * params, in the order of their paths. A case that is listed already is not listed again. Whatever
 * may hide a case, such as a dangling link, is a task with a problem. */
void ug_tasks_find(struct ug_arena *arena, const char *path, const struct ug_task *model,
                   const struct ug_selection *selection, struct ug_tasks *tasks);
/* The patterns of `names` and `tags` that match none of the tasks. */
struct ug_strings ug_idle_patterns(struct ug_arena *arena, const struct ug_selection *selection,
                                   const struct ug_tasks *tasks);
/* case.yaml or case.yml, in any letter case. */
bool ug_names_a_case(const char *name);

/* The case at full size without its data, as far as it loads; evaluated at the first call. */
const struct ug_case *ug_task_outline(struct ug_arena *arena, struct ug_task *task);

/* ug_check, and then everything that it leaves to its callers. */
void ug_task_run(const struct ug_task *task, struct ug_result *result);
/* The result of a task that could not be run. */
void ug_task_fail(const struct ug_task *task, enum ug_cause cause, const char *message,
                  struct ug_result *result);
