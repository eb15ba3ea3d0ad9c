#include "reference/number/pool.h"

#include <stdlib.h>

#include "base/arena.h"

enum { SHARE = 16 * UG_POOL_RESERVE, MAX_ENTRIES = UG_PAIR_BIT, TAGS_SCANNED_PER_ENTRY = 8 };

bool ug_pool_take_share(struct ug_entry_pool *pool)
{
    struct ug_entry_pool *lead = pool->lead;
    if (!ug_pool_is_short(pool))
        return true;
    pool->entries = lead->entries;
    pool->marks = lead->marks;
    pool->cursor = lead->shared_out - 1;
    pool->unused = pool->free_count = 0;
    while (pool->free_count < SHARE && lead->shared_out < lead->capacity / 64)
        pool->free_count += __builtin_popcountll(~lead->marks[lead->shared_out++]);
    return !ug_pool_is_short(pool);
}

void ug_pool_retire(struct ug_entry_pool *pool)
{
    pool->unused = pool->free_count = 0;
}

void ug_pool_begin_marking(struct ug_entry_pool *pool)
{
    if (pool->capacity)
        memset(pool->marks, 0, pool->capacity / 8);
    pool->scanned = 0;
}

void ug_pool_mark(struct ug_entry_pool *pool, const ug_tag *tags, size_t count)
{
    pool->scanned += count;
    for (size_t i = 0; i < count; i++) {
        ug_tag tag = tags[i], index = tag & (UG_PAIR_BIT - 1);
        if (!ug_has_entry(tag) || (pool->marks[index / 64] >> index % 64 & 1))
            continue;
        pool->marks[index / 64] |= 1ULL << index % 64;
        if (ug_is_pair(tag))
            ug_pool_mark(
                pool, (ug_tag[]){ug_half_of_pair(pool, tag, 0), ug_half_of_pair(pool, tag, 1)}, 2);
    }
}

/* An entry that was never used, or is free, may hold anything. So it is known for a pair only by
 * what `join` leaves there, and its halves are guesses too. */
void ug_pool_mark_guess(struct ug_entry_pool *pool, ug_tag word)
{
    ug_tag index = word & (UG_PAIR_BIT - 1);
    if (!ug_has_entry(word) || index >= pool->capacity ||
        (pool->marks[index / 64] >> index % 64 & 1))
        return;
    pool->marks[index / 64] |= 1ULL << index % 64;
    for (unsigned half = 0; half < 2 && ug_entry(pool, word)->narrow == -1; half++)
        ug_pool_mark_guess(pool, ug_half_of_pair(pool, word, half));
}

static bool grow(struct ug_entry_pool *pool, size_t capacity)
{
    char *entries =
        capacity <= MAX_ENTRIES ? realloc(pool->entries, capacity * pool->stride) : NULL;
    pool->entries = entries ? entries : pool->entries;
    uint64_t *marks = entries ? realloc(pool->marks, capacity / 8) : NULL;
    if (!marks)
        return false;
    memset(marks + pool->capacity / 64, 0, (capacity - pool->capacity) / 8);
    pool->marks = marks;
    pool->capacity = capacity;
    return true;
}

/* Enough is left free that the work of marking is spread over many new entries. */
bool ug_pool_end_marking(struct ug_entry_pool *pool, size_t workers)
{
    size_t live = UG_FIRST_ENTRY;
    for (size_t word = 0; word < pool->capacity / 64; word++)
        live += __builtin_popcountll(pool->marks[word]);
    size_t wanted =
        live + SHARE * (1 + 4 * workers) + live / 2 + pool->scanned / TAGS_SCANNED_PER_ENTRY;
    if (wanted > pool->capacity && !grow(pool, (wanted + wanted / 4) & ~63ULL))
        return false;
    pool->marks[0] |= (1 << UG_FIRST_ENTRY) - 1;
    pool->shared_out = 0;
    return true;
}

void ug_pool_free(struct ug_entry_pool *pool)
{
    free(pool->entries);
    free(pool->marks);
}
