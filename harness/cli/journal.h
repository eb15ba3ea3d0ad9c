/* harness/cli/journal.h: the finished cases of a suite, kept in the cache until its reports are
 * written, so that a run that is killed can resume. Losing the journal costs only time, so nothing
 * here fails. */
#pragma once
#include "harness/cli/options.h"

struct ug_journal {
    struct ug_arena *arena;
    const char *folder; /* NULL if none is kept */
    const struct ug_tasks *tasks;
    const char **entries; /* each task's file, named for all that its result depends on */
};

/* Without --resume, drops what an earlier run of these tasks left. */
void ug_journal_open(struct ug_journal *journal, struct ug_options *options,
                     const struct ug_tasks *tasks);
void ug_journal_add(const struct ug_journal *journal, const struct ug_task *task,
                    const struct ug_result *result);
/* False if the task was not finished, or its files, its options or ulpgate have changed since. */
bool ug_journal_find(const struct ug_journal *journal, const struct ug_task *task,
                     struct ug_result *result);
void ug_journal_discard(const struct ug_journal *journal);
