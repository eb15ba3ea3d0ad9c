/* harness/suite/shards.h: a suite in parts, and whether stored parts make a whole. */
#pragma once
#include "harness/suite/task.h"

/* The same wherever the suite lies: it stands for the names of the cases, and the params and seed
 * that were chosen. */
const char *ug_suite_digest(struct ug_arena *arena, const struct ug_tasks *tasks);

bool ug_same_split(const struct ug_shard *a, const struct ug_shard *b);

/* What is wrong with the shards among `count` files of these names, or NULL. */
const char *ug_missing_shards(struct ug_arena *arena, const struct ug_results *files,
                              const char *const *names, size_t count);
const char *ug_repeated_shard(struct ug_arena *arena, const struct ug_results *files,
                              const char *const *names, size_t count);
