/* base/dictionary.h: a hash map from byte strings to numbers, in an arena. */
#pragma once
#include <stdint.h>

#include "base/arena.h"

/* Zero-initialise to start. */
struct ug_dictionary {
    struct ug_dictionary_entry *entries;
    size_t count, capacity;
};

/* 0 if the key is absent. */
uint32_t ug_dictionary_get(const struct ug_dictionary *map, const void *key, size_t length);
/* The key's value, added as 0 if absent. Valid until the next addition. */
uint32_t *ug_dictionary_at(struct ug_arena *arena, struct ug_dictionary *map, const void *key,
                           size_t length);
