/* harness/check/parallel.h: independent tasks on a few threads. */
#pragma once
#include <stddef.h>

struct ug_task {
    void (*work)(void *argument); /* NULL for a task that is not needed */
    void *argument;
};

/* Starts the tasks in order on at most `jobs` threads, and returns when all have ended. */
void ug_run_tasks(const struct ug_task *tasks, size_t count, int jobs);

static inline void ug_run_task(struct ug_task task)
{
    ug_run_tasks(&task, 1, 1);
}

/* The cores that this process may use. */
int ug_core_count(void);
