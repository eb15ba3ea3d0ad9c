#include "base/dictionary.h"

#include <string.h>

struct ug_dictionary_entry {
    const void *key;
    uint32_t length, value;
};

static struct ug_dictionary_entry *find(const struct ug_dictionary *map, const void *key,
                                        size_t length)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ ((const uint8_t *)key)[i]) * 0x100000001b3;
    for (size_t at = hash ^ hash >> 32;; at++) {
        struct ug_dictionary_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->key || (entry->length == length && memcmp(entry->key, key, length) == 0))
            return entry;
    }
}

uint32_t ug_dictionary_get(const struct ug_dictionary *map, const void *key, size_t length)
{
    return map->capacity ? find(map, key, length)->value : 0;
}

uint32_t *ug_dictionary_at(struct ug_arena *arena, struct ug_dictionary *map, const void *key,
                           size_t length)
{
    if (2 * map->count >= map->capacity) {
        struct ug_dictionary old = *map;
        map->capacity = UG_MAX(32, 2 * old.capacity);
        map->entries = UG_NEW(arena, struct ug_dictionary_entry, map->capacity);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.entries[i].key)
                *find(map, old.entries[i].key, old.entries[i].length) = old.entries[i];
    }
    struct ug_dictionary_entry *entry = find(map, key, length);
    if (!entry->key) {
        *entry = (struct ug_dictionary_entry){ug_copy(arena, key, length), (uint32_t)length, 0};
        map->count++;
    }
    return &entry->value;
}
