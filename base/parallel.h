/* base/parallel.h: independent chores on a few threads. */
#pragma once
#include <stddef.h>

struct ug_chore {
    void (*work)(void *argument); /* NULL for a chore that is not needed */
    void *argument;
};

/* Starts the chores in order on at most `jobs` threads, and returns when all have ended. */
void ug_run_chores(const struct ug_chore *chores, size_t count, int jobs);

/* The cores that this process may use. */
int ug_core_count(void);
