/* harness/cli/pool.h: runs tasks side by side, each in a child process, so that a crash costs one.
 */
#pragma once
#include "harness/suite/task.h"

struct ug_pool {
    int jobs;    /* cores */
    int most;    /* tasks at once; 0 for as many as `jobs` */
    bool silent; /* no progress line */
    const struct ug_tasks *tasks;
    struct ug_result *results; /* one for each task; it has no name until the task is done */
    size_t next;               /* the tasks before this one have been handed out */
    /* May be NULL. Called when a task's result is in its place. */
    void (*done)(void *context, const struct ug_task *task);
    void *context;
    /* May be NULL. Called several times a second. */
    void (*tick)(void *tick_context);
    void *tick_context;
};

/* The next task that is not done, or NULL if there are no more. */
const struct ug_task *ug_pool_next(struct ug_pool *pool);
/* Takes the result over. */
void ug_pool_deliver(struct ug_pool *pool, const struct ug_task *task,
                     const struct ug_result *result);

/* Returns early, without the results of unfinished tasks, if the user interrupts it. Either way it
 * leaves no process behind. */
void ug_pool_run(struct ug_pool *pool);

/* The results in the tasks' order; or none, and false, if interrupted. */
bool ug_pool_collect(struct ug_arena *arena, const struct ug_tasks *tasks, int jobs,
                     struct ug_results *results);

/* A result as text, and back, on its way between processes. */
char *ug_result_pack(struct ug_arena *arena, const struct ug_result *result);
bool ug_result_unpack(const char *text, size_t size, struct ug_result *result);
