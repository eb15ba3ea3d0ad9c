/* base/text.h: text and lists of strings that grow in an arena. */
#pragma once
#include <stdbool.h>
#include <stdio.h>

#include "base/arena.h"

/* Start with {arena}. */
struct ug_writer {
    struct ug_arena *arena;
    char *text;
    size_t length, capacity;
};

void ug_put_bytes(struct ug_writer *out, const char *bytes, size_t length);
void ug_put(struct ug_writer *out, const char *text);
UG_PRINTF(2, 3) void ug_putf(struct ug_writer *out, const char *format, ...);
/* As a C string literal. */
void ug_put_quoted(struct ug_writer *out, const char *text);
/* Never NULL. */
const char *ug_written(const struct ug_writer *out);

struct ug_strings {
    const char **items;
    size_t count, capacity;
};

#define UG_ADD(arena, list, ...) ug_strings_add(arena, list, (const char *[]){__VA_ARGS__, NULL})
/* `more` ends with NULL. */
void ug_strings_add(struct ug_arena *arena, struct ug_strings *list, const char *const *more);
void ug_strings_join(struct ug_arena *arena, struct ug_strings *list, struct ug_strings more);
const char *ug_joined(struct ug_arena *arena, const char *const *words, size_t count,
                      const char *separator);
#define UG_JOINED(arena, list, separator) ug_joined(arena, (list).items, (list).count, separator)
bool ug_strings_have(struct ug_strings list, const char *text);

/* Past one character of UTF-8, or one byte that is none. */
const char *ug_next_character(const char *text);
bool ug_starts_with(const char *text, const char *prefix);
bool ug_ends_with(const char *text, const char *suffix);
/* Whether `word` is one of the blank-separated `words`. */
bool ug_listed(const char *word, const char *words);
/* All of `path` before its last slash. */
const char *ug_folder_of(struct ug_arena *arena, const char *path);
/* For ug_file_write. */
void ug_write_text(FILE *out, const void *text);
