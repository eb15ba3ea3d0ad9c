/* base/arena.h: memory that is freed all at once, and lists that grow inside it. */
#pragma once
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define UG_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define UG_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define UG_MIN(a, b) ((a) < (b) ? (a) : (b))
#define UG_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Zero-initialise to start. Not thread-safe: give each thread its own. */
struct ug_arena {
    struct ug_chunk *chunks;
    char *next, *end;
};

/* Zeroed and 16-byte aligned. Aborts when memory is exhausted: sizes that come from the user are
 * checked against a limit first. */
__attribute__((returns_nonnull)) void *ug_alloc(struct ug_arena *arena, size_t size);
#define UG_NEW(arena, type, count) ((type *)ug_alloc(arena, sizeof(type) * (count)))

/* `end` is given these bytes when the arena is freed, and may use no others of it. */
void *ug_alloc_with_end(struct ug_arena *arena, size_t size, void (*end)(void *bytes));

void *ug_copy(struct ug_arena *arena, const void *bytes, size_t size);
char *ug_strdup(struct ug_arena *arena, const char *text);
char *ug_strndup(struct ug_arena *arena, const char *text, size_t length);
UG_PRINTF(2, 3) char *ug_format(struct ug_arena *arena, const char *format, ...);
UG_PRINTF(2, 0) char *ug_vformat(struct ug_arena *arena, const char *format, va_list args);

/* Moves everything that `from` holds into `into`, and leaves `from` empty. */
void ug_arena_adopt(struct ug_arena *into, struct ug_arena *from);
void ug_arena_free(struct ug_arena *arena);

/* A list is zero-initialised. UG_PUSH may move its items. */
#define UG_LIST(type)                                                                              \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count, capacity;                                                                    \
    }
#define UG_PUSH(arena, list, ...)                                                                  \
    ((list).items =                                                                                \
         ug_reserve(arena, (list).items, (list).count, &(list).capacity, sizeof(*(list).items)),   \
     (list).items[(list).count] = (__VA_ARGS__), &(list).items[(list).count++])
#define UG_EACH(item, list)                                                                        \
    for (__typeof__(*(list).items) *(item) = (list).items;                                         \
         (item) && (item) < (list).items + (list).count; (item)++)

__attribute__((returns_nonnull)) void *ug_reserve(struct ug_arena *arena, void *items, size_t count,
                                                  size_t *capacity, size_t item_size);
