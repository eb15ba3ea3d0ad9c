/* harness/suite/inputs.h: the files that a command reads, which none of its outputs may replace. */
#pragma once
#include "base/dictionary.h"
#include "harness/suite/task.h"

/* A case's sources and headers. Every #include is followed, whatever the conditions around it: too
 * many files do no harm. */
struct ug_strings ug_sources_of(struct ug_arena *arena, const struct ug_case_file *file,
                                const struct ug_case *outline);

/* Files, known through any link and however their paths are spelt. Start with {arena}. */
struct ug_claims {
    struct ug_arena *arena;
    struct ug_dictionary files; /* to 1 + the index of its role */
    struct ug_strings roles;
};

/* `role` names the file in errors, as in "the baseline". */
void ug_claim_input(struct ug_claims *claims, const char *path, const char *role);
/* The case file, sources, headers and data of each. */
void ug_claim_cases(struct ug_claims *claims, const struct ug_tasks *tasks);

/* Fails if `path` is claimed, or holds code. A device or a pipe is never replaced. */
bool ug_may_replace(const struct ug_claims *claims, const char *path, struct ug_error *err);
/* The same, and no later output may replace it. */
bool ug_claim_output(struct ug_claims *claims, const char *path, const char *role,
                     struct ug_error *err);
/* The same for every file that the task may dump. */
bool ug_claim_dumps(struct ug_claims *claims, struct ug_task *task, struct ug_error *err);

bool ug_is_same_file(const char *a, const char *b);
