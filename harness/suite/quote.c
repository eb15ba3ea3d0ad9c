#include "harness/suite/quote.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/text.h"

/* These bound a report's size, whatever the source is like. */
enum { CONTEXT = 8, MAX_PLACES = 48, MAX_LINE_BYTES = 240, MAX_SOURCE_BYTES = 64 << 20 };
enum { UNVISITED_CONTEXT = 2, MAX_UNVISITED_PLACES = 512 };

struct places {
    size_t most;
    int context;
    struct ug_source_lines *quoted;
    struct ug_place items[MAX_UNVISITED_PLACES];
    size_t count;
};

static int by_place(const void *left, const void *right)
{
    const struct ug_place *a = left, *b = right;
    int order = strcmp(a->file, b->file);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

static void add_place(struct places *places, struct ug_place place)
{
    if (!place.file || place.line <= 0 || places->count >= places->most)
        return;
    for (size_t k = 0; k < places->count; k++)
        if (by_place(&places->items[k], &place) == 0)
            return;
    places->items[places->count++] = place;
}

static void add_places(struct places *places, const struct ug_findings *findings)
{
    UG_EACH (finding, *findings) {
        add_place(places, finding->place);
        UG_EACH (note, finding->notes)
            add_place(places, note->place);
    }
}

static void add_unvisited(struct places *places, const struct ug_coverage *coverage)
{
    UG_EACH (file, coverage->files) {
        UG_EACH (direction, file->directions)
            if (!direction->is_visited)
                add_place(places, (struct ug_place){file->path, direction->line});
        UG_EACH (line, file->lines)
            if (!line->is_visited)
                add_place(places, (struct ug_place){file->path, line->line});
    }
}

static const char *clipped(struct ug_arena *arena, const char *line, size_t length)
{
    if (length <= MAX_LINE_BYTES)
        return ug_strndup(arena, line, length);
    const char *end = line;
    while (ug_next_character(end) <= line + MAX_LINE_BYTES)
        end = ug_next_character(end);
    return ug_format(arena, "%.*s...", (int)(end - line), line);
}

/* `places` are the sorted places of one file. */
static void quote_file(struct ug_result *result, const struct places *all,
                       const struct ug_place *places, size_t count)
{
    struct ug_arena scratch = {0};
    struct ug_error err;
    const char *path = places->file;
    if (path[0] != '/' && result->root)
        path = ug_format(&scratch, "%s/%s", result->root, path);
    /* A finding stands without its source, which may be gone. */
    const char *text = ug_file_read(&scratch, path, MAX_SOURCE_BYTES, NULL, &err);
    if (text && !strncmp(text, "\xef\xbb\xbf", 3))
        text += 3;
    size_t next = 0;
    for (int line = 1; text && *text && next < count; line++) {
        size_t length = strcspn(text, "\r\n");
        if (line >= places[next].line - all->context) {
            struct ug_source_line quoted = {{places->file, line},
                                            clipped(&result->arena, text, length)};
            UG_PUSH(&result->arena, *all->quoted, quoted);
        }
        next += line - all->context >= places[next].line;
        text += length + (text[length] == '\r');
        text += *text == '\n';
    }
    ug_arena_free(&scratch);
}

static void quote_places(struct ug_result *result, struct places *places)
{
    struct ug_place *items = places->items;
    qsort(items, places->count, sizeof *items, by_place);
    for (size_t first = 0, end = 0; first < places->count; first = end) {
        while (end < places->count && !strcmp(items[end].file, items[first].file))
            end++;
        quote_file(result, places, &items[first], end - first);
    }
}

void ug_quote_source(struct ug_result *result)
{
    struct places places = {MAX_PLACES, CONTEXT, &result->source};
    add_places(&places, &result->findings);
    add_places(&places, &result->warnings);
    quote_places(result, &places);
    places = (struct places){0, UNVISITED_CONTEXT, &result->unvisited_source};
    for (int side = 0; side < UG_SIDE_COUNT; side++) {
        places.most += MAX_UNVISITED_PLACES / UG_SIDE_COUNT;
        add_unvisited(&places, &result->coverage[side]);
    }
    quote_places(result, &places);
}
