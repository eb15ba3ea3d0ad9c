#include "base/text.h"

#include <string.h>
#include <utf8proc.h>

void ug_put_bytes(struct ug_writer *out, const char *bytes, size_t length)
{
    if (!out->text || out->length + length >= out->capacity) {
        out->capacity = 2 * (out->length + length) + 64;
        char *grown = ug_alloc(out->arena, out->capacity);
        if (out->text)
            memcpy(grown, out->text, out->length);
        out->text = grown;
    }
    memcpy(out->text + out->length, bytes, length);
    out->length += length;
    out->text[out->length] = '\0';
}

void ug_put(struct ug_writer *out, const char *text)
{
    ug_put_bytes(out, text, strlen(text));
}

void ug_putf(struct ug_writer *out, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    ug_put(out, ug_vformat(out->arena, format, args));
    va_end(args);
}

void ug_put_quoted(struct ug_writer *out, const char *text)
{
    ug_put(out, "\"");
    for (; *text; text++) {
        if (*text == '"' || *text == '\\' || *text == '\n')
            ug_put(out, "\\");
        ug_put_bytes(out, *text == '\n' ? "n" : text, 1);
    }
    ug_put(out, "\"");
}

const char *ug_written(const struct ug_writer *out)
{
    return out->text ? out->text : "";
}

void ug_strings_add(struct ug_arena *arena, struct ug_strings *list, const char *const *more)
{
    for (; *more; more++)
        UG_PUSH(arena, *list, *more);
}

void ug_strings_join(struct ug_arena *arena, struct ug_strings *list, struct ug_strings more)
{
    UG_EACH (text, more)
        UG_PUSH(arena, *list, *text);
}

const char *ug_joined(struct ug_arena *arena, const char *const *words, size_t count,
                      const char *separator)
{
    struct ug_writer out = {arena};
    for (size_t k = 0; k < count; k++)
        ug_putf(&out, "%s%s", k ? separator : "", words[k]);
    return ug_written(&out);
}

bool ug_strings_have(struct ug_strings list, const char *text)
{
    UG_EACH (item, list)
        if (strcmp(*item, text) == 0)
            return true;
    return false;
}

const char *ug_next_character(const char *text)
{
    ssize_t length = utf8proc_iterate((const uint8_t *)text, -1, &(int32_t){0});
    return text + UG_MAX(length, 1);
}

bool ug_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ug_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

bool ug_listed(const char *word, const char *words)
{
    while (*words) {
        const char *letter = word;
        while (*letter && *letter != ' ' && *letter == *words)
            letter++, words++;
        if (!*letter && letter != word && (*words == ' ' || !*words))
            return true;
        while (*words && *words++ != ' ')
            continue;
    }
    return false;
}

const char *ug_folder_of(struct ug_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? ug_strndup(arena, path, (size_t)(slash - path)) : ".";
}

void ug_write_text(FILE *out, const void *text)
{
    fputs(text, out);
}
