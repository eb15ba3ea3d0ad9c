#include "harness/suite/shards.h"

#include <inttypes.h>
#include <xxhash.h>

const char *ug_suite_digest(struct ug_arena *arena, const struct ug_tasks *tasks)
{
    struct ug_writer text = {arena};
    UG_EACH (task, *tasks) {
        ug_putf(&text, "%s %zu %" PRIu64 "\n", task->name, task->choice.variant, task->choice.seed);
        for (size_t k = 0; k < task->choice.setting_count; k++)
            ug_putf(&text, "%s\n", task->choice.settings[k]);
    }
    return ug_format(arena, "%016" PRIx64, XXH3_64bits(text.text, text.length));
}

bool ug_same_split(const struct ug_shard *a, const struct ug_shard *b)
{
    return a->count && a->count == b->count && !strcmp(a->suite, b->suite);
}

/* The first file that holds this part of the split, or `count`. */
static size_t holder_of(const struct ug_results *files, size_t count, const struct ug_shard *split,
                        int index)
{
    size_t k = 0;
    while (k < count && !(files[k].shard.index == index && ug_same_split(split, &files[k].shard)))
        k++;
    return k;
}

static const char *gaps_in(struct ug_arena *arena, const struct ug_results *files, size_t count,
                           const struct ug_shard *split)
{
    enum { MOST_NAMED = 20 };
    struct ug_strings gaps = {0};
    size_t missing = 0;
    for (int index = 1; index <= split->count && missing <= MOST_NAMED; index++)
        if (holder_of(files, count, split, index) == count)
            UG_PUSH(arena, gaps,
                    missing++ < MOST_NAMED ? ug_format(arena, "%d/%d", index, split->count)
                                           : "...");
    return missing
               ? ug_format(arena, missing == 1 ? "shard %s is missing" : "shards %s are missing",
                           UG_JOINED(arena, gaps, ", "))
               : NULL;
}

const char *ug_missing_shards(struct ug_arena *arena, const struct ug_results *files,
                              const char *const *names, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        const struct ug_shard *split = &files[k].shard;
        const char *gaps = gaps_in(arena, files, count, split), *stranger = "";
        if (!gaps)
            continue;
        for (size_t other = 0; other < count && !*stranger; other++) {
            const struct ug_shard *shard = &files[other].shard;
            if (shard->count && !ug_same_split(split, shard))
                stranger = ug_format(arena, ", and %s is shard %d/%d of another %s", names[other],
                                     shard->index, shard->count,
                                     strcmp(shard->suite, split->suite)
                                         ? "suite (its cases, --set or --seed differ)"
                                         : "split");
        }
        return ug_format(arena, "%s: %s is shard %d/%d%s", gaps, names[k], split->index,
                         split->count, stranger);
    }
    return NULL;
}

const char *ug_repeated_shard(struct ug_arena *arena, const struct ug_results *files,
                              const char *const *names, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        const struct ug_shard *shard = &files[k].shard;
        size_t first = holder_of(files, count, shard, shard->index);
        if (first < k)
            return ug_format(arena, "%s and %s both hold shard %d/%d", names[first], names[k],
                             shard->index, shard->count);
    }
    return NULL;
}
