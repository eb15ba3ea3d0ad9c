/* harness/cli/pool.h: runs tasks side by side, each in a child process, so that a crash costs one.
 */
#pragma once
#include "harness/suite/task.h"

struct ug_pool {
    int jobs;     /* cores */
    int most;     /* tasks at once; 0 for as many as `jobs` */
    size_t total; /* how many tasks to expect */
    bool silent;  /* no progress line */
    /* The next task, or NULL if there are no more. */
    const struct ug_task *(*next)(void *context);
    /* Takes the result over. */
    void (*done)(void *context, const struct ug_task *task, struct ug_result *result);
    void *context;
    /* May be NULL. Called several times a second. */
    void (*tick)(void *tick_context);
    void *tick_context;
};

/* Returns early, without the results of unfinished tasks, if the user interrupts it. Either way it
 * leaves no process behind. */
void ug_pool_run(const struct ug_pool *pool);

/* Appends the results in the tasks' order, or nothing and false if interrupted. */
bool ug_pool_collect(struct ug_arena *arena, const struct ug_tasks *tasks, int jobs,
                     struct ug_results *results);

/* A result as text, and back, on its way between processes. */
char *ug_result_pack(struct ug_arena *arena, const struct ug_result *result);
bool ug_result_unpack(const char *text, size_t size, struct ug_result *result);
