#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 16, ALIGNMENT = 16 };

struct ug_chunk {
    struct ug_chunk *older;
    void (*end)(void *bytes);
    _Alignas(ALIGNMENT) char bytes[];
};

static char *add_chunk(struct ug_arena *arena, size_t size)
{
    struct ug_chunk *chunk = calloc(1, sizeof *chunk + size);
    if (!chunk)
        abort();
    chunk->older = arena->chunks;
    arena->chunks = chunk;
    return chunk->bytes;
}

void *ug_alloc(struct ug_arena *arena, size_t size)
{
#ifdef __SANITIZE_ADDRESS__
    /* The sanitizer sees an overrun only at the end of a chunk. */
    return add_chunk(arena, size);
#endif
    size = (UG_MAX(size, 1) + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (size > CHUNK_BYTES / 4)
        return add_chunk(arena, size);
    if (!arena->next || size > (size_t)(arena->end - arena->next)) {
        arena->next = add_chunk(arena, CHUNK_BYTES);
        arena->end = arena->next + CHUNK_BYTES;
    }
    arena->next += size;
    return arena->next - size;
}

void *ug_alloc_with_end(struct ug_arena *arena, size_t size, void (*end)(void *bytes))
{
    void *bytes = add_chunk(arena, size);
    arena->chunks->end = end;
    return bytes;
}

void *ug_copy(struct ug_arena *arena, const void *bytes, size_t size)
{
    void *copy = ug_alloc(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *ug_strndup(struct ug_arena *arena, const char *text, size_t length)
{
    return memcpy(ug_alloc(arena, length + 1), text, length);
}

char *ug_strdup(struct ug_arena *arena, const char *text)
{
    return text ? ug_strndup(arena, text, strlen(text)) : NULL;
}

char *ug_vformat(struct ug_arena *arena, const char *format, va_list args)
{
    char *text;
    if (vasprintf(&text, format, args) < 0)
        abort();
    char *kept = ug_strdup(arena, text);
    free(text);
    return kept;
}

char *ug_format(struct ug_arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = ug_vformat(arena, format, args);
    va_end(args);
    return text;
}

void *ug_reserve(struct ug_arena *arena, void *items, size_t count, size_t *capacity,
                 size_t item_size)
{
    if (items && count < *capacity)
        return items;
    *capacity = UG_MAX(8, 2 * count);
    void *larger = ug_alloc(arena, *capacity * item_size);
    return items ? memcpy(larger, items, count * item_size) : larger;
}

void ug_arena_adopt(struct ug_arena *into, struct ug_arena *from)
{
    struct ug_chunk **last = &from->chunks;
    while (*last)
        last = &(*last)->older;
    *last = into->chunks;
    into->chunks = from->chunks;
    *from = (struct ug_arena){0};
}

void ug_arena_free(struct ug_arena *arena)
{
    for (struct ug_chunk *chunk = arena->chunks, *older; chunk; chunk = older) {
        older = chunk->older;
        if (chunk->end)
            chunk->end(chunk->bytes);
        free(chunk);
    }
    *arena = (struct ug_arena){0};
}
