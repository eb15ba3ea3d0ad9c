/* gpu/process.h: child processes, with no shell, a deadline, and nothing left running. */
#pragma once
#include <sys/types.h>

#include "base/deadline.h"
#include "base/error.h"
#include "base/text.h"

struct ug_process {
    struct ug_strings arguments; /* the first is the program's path */
    struct ug_strings settings;  /* "NAME=VALUE", or "NAME" to unset, over our environment */
    const char *folder;          /* NULL for the current one */
    int shared;                  /* becomes the child's descriptor 3; 0 for none */
    bool drop_stdout;
    const char *program; /* its path, if the first argument is another name */

    pid_t id;
    int pipe;

    bool timed_out;
    int signal, status; /* both 0 on success */
    const char *output; /* the start of stdout and stderr together */
};

bool ug_process_start(struct ug_arena *arena, struct ug_process *process, struct ug_error *err);
/* Waits until the child ends or the deadline passes, then kills its whole process group. */
void ug_process_finish(struct ug_arena *arena, struct ug_process *process,
                       struct ug_deadline deadline);
/* Both of those. False only if the child could not be started. */
bool ug_process_run(struct ug_arena *arena, struct ug_process *process, struct ug_deadline deadline,
                    struct ug_error *err);

static inline bool ug_process_succeeded(const struct ug_process *process)
{
    return !process->timed_out && !process->signal && !process->status;
}

/* The absolute path of an executable on PATH, or NULL. */
const char *ug_program_find(struct ug_arena *arena, const char *name);
