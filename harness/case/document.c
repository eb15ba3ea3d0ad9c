#include "harness/case/document.h"

#include <ctype.h>
#include <yaml.h>

#include "base/file.h"
#include "base/text.h"
#include "harness/case/text.h"

enum { MAX_BYTES = 1 << 20, MAX_DEPTH = 32, MAX_NODES = 20000 };

struct anchor {
    const char *name;
    const struct ug_yaml *node;
};

struct yaml_reader {
    struct ug_arena *arena;
    const char *path, *text;
    struct ug_error *err;
    yaml_parser_t parser;
    yaml_event_t event;
    UG_LIST(const char *) lines;
    UG_LIST(struct anchor) anchors;
    size_t nodes;
};

const struct ug_yaml *ug_yaml_get(const struct ug_yaml *map, const char *key)
{
    if (map && map->kind == UG_YAML_MAP)
        UG_EACH (child, map->children)
            if (strcmp((*child)->key, key) == 0)
                return *child;
    return NULL;
}

const char *ug_yaml_path(struct ug_arena *arena, const struct ug_yaml *node)
{
    if (!node->parent)
        return "";
    const char *above = ug_yaml_path(arena, node->parent);
    return node->key ? ug_format(arena, "%s%s%s", above, *above ? "." : "", node->key) : above;
}

static struct ug_place here(const struct yaml_reader *reader)
{
    return (struct ug_place){reader->path, (int)reader->event.start_mark.line + 1};
}

static const char *source_line(const struct yaml_reader *reader, size_t line)
{
    return line < reader->lines.count ? reader->lines.items[line] : "";
}

static bool fail_to_parse(const struct yaml_reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    size_t line = parser->problem_mark.line;
    if (parser->error == YAML_READER_ERROR) {
        for (line = 0; line + 1 < reader->lines.count; line++)
            if (reader->lines.items[line + 1] > reader->text + parser->problem_offset)
                break;
        return ug_fail(reader->err, UG_CAUSE_CASE, (struct ug_place){reader->path, (int)line + 1},
                       "%s; save the file as UTF-8 text", parser->problem);
    }
    const char *start = source_line(reader, line), *hint = "";
    if (start[strspn(start, " ")] == '\t')
        hint = "; indent with spaces, not tabs";
    else if (*start == '`')
        hint = "; remove the lines of ``` around the text";
    else if (memchr(start, ':', strcspn(start, "\n")))
        hint = "; a value with any of , : [ ] { } # in it may need quotes";
    const char *context = parser->context
                              ? ug_format(reader->arena, " %s from line %zu", parser->context,
                                          parser->context_mark.line + 1)
                              : "";
    return ug_fail(reader->err, UG_CAUSE_CASE, (struct ug_place){reader->path, (int)line + 1},
                   "not valid YAML: %s%s%s", parser->problem ? parser->problem : "out of memory",
                   context, hint);
}

static bool advance(struct yaml_reader *reader)
{
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) || fail_to_parse(reader);
}

/* Lays the words of `text` out on the lines that they have in `source`. */
static const char *unfold(struct ug_arena *arena, const char *text, const char *source,
                          size_t lines)
{
    char *code = ug_alloc(arena, strlen(text) + lines + 1), *end = code;
    for (; *text && *source; text++) {
        for (; !isspace((unsigned char)*text) && *source && *source != *text; source++)
            if (*source == '\n' && lines) {
                *end++ = '\n';
                lines--;
            }
        source += *source && !isspace((unsigned char)*text);
        if (*text != '\n')
            *end++ = *text;
    }
    return code;
}

static void locate_code(const struct yaml_reader *reader, struct ug_yaml *node)
{
    const yaml_event_t *event = &reader->event;
    yaml_scalar_style_t style = event->data.scalar.style;
    size_t line = event->start_mark.line, last = event->end_mark.line;
    node->code = node->text;
    node->code_line = (int)line + 1;
    if (line == last)
        return;
    const char *source = source_line(reader, line);
    for (size_t column = event->start_mark.column; column && *source; column--)
        source = ug_next_character(source);
    /* An anchor or a tag comes first, and may have a line to itself. */
    while (*source == '&' || *source == '!') {
        source += strcspn(source, " \t\n");
        for (; *source && strchr(" \t\n", *source); source++)
            line += *source == '\n';
    }
    if (style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE)
        source = source_line(reader, ++line);
    else if (style != YAML_PLAIN_SCALAR_STYLE)
        source += *source != '\0';
    node->code_line = (int)line + 1;
    bool escapes =
        style == YAML_DOUBLE_QUOTED_SCALAR_STYLE && source[strcspn(source, "\\\"")] == '\\';
    if (style != YAML_LITERAL_SCALAR_STYLE && !escapes && line <= last)
        node->code = unfold(reader->arena, node->text, source, last - line);
}

static bool read_scalar(struct yaml_reader *reader, struct ug_yaml *node)
{
    const char *value = (const char *)reader->event.data.scalar.value;
    if (strlen(value) != reader->event.data.scalar.length)
        return ug_fail(reader->err, UG_CAUSE_CASE, here(reader), "a value holds a NUL character");
    bool is_null = reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                   (!*value || strcmp(value, "~") == 0 || strcmp(value, "null") == 0);
    node->kind = is_null ? UG_YAML_NULL : UG_YAML_TEXT;
    node->text = ug_strdup(reader->arena, value);
    locate_code(reader, node);
    return true;
}

static struct ug_yaml *new_node(struct yaml_reader *reader, const struct ug_yaml *parent, int depth)
{
    if (depth > MAX_DEPTH)
        return ug_fail_null(reader->err, UG_CAUSE_CASE, here(reader),
                            "the nesting is deeper than the limit of %d levels", MAX_DEPTH);
    if (++reader->nodes > MAX_NODES)
        return ug_fail_null(reader->err, UG_CAUSE_CASE, here(reader),
                            "with its aliases expanded, the file is over the limit of %d values",
                            MAX_NODES);
    struct ug_yaml *node = UG_NEW(reader->arena, struct ug_yaml, 1);
    *node = (struct ug_yaml){.parent = parent, .line = here(reader).line};
    return node;
}

static struct ug_yaml *copy_tree(struct yaml_reader *reader, const struct ug_yaml *model,
                                 const struct ug_yaml *parent, int depth)
{
    struct ug_yaml *node = new_node(reader, parent, depth);
    if (!node)
        return NULL;
    *node = (struct ug_yaml){model->kind, model->key,  parent,          model->line,
                             model->text, model->code, model->code_line};
    UG_EACH (child, model->children) {
        struct ug_yaml *copy = copy_tree(reader, *child, node, depth + 1);
        if (!copy)
            return NULL;
        UG_PUSH(reader->arena, node->children, copy);
    }
    return node;
}

static struct ug_yaml *read_alias(struct yaml_reader *reader, const struct ug_yaml *parent,
                                  int depth)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    for (size_t i = reader->anchors.count; i-- > 0;)
        if (strcmp(reader->anchors.items[i].name, name) == 0) {
            struct ug_yaml *node = copy_tree(reader, reader->anchors.items[i].node, parent, depth);
            if (node)
                node->key = NULL;
            return node;
        }
    return ug_fail_null(reader->err, UG_CAUSE_CASE, here(reader),
                        "the alias *%s has no complete anchor &%s before it", name, name);
}

static struct ug_yaml *read_node(struct yaml_reader *reader, const struct ug_yaml *parent,
                                 int depth);

static bool read_list(struct yaml_reader *reader, struct ug_yaml *list, int depth)
{
    list->kind = UG_YAML_LIST;
    while (advance(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        struct ug_yaml *item = read_node(reader, list, depth + 1);
        if (!item)
            return false;
        UG_PUSH(reader->arena, list->children, item);
    }
    return false;
}

/* `<<: *other` lends the keys that the map does not give itself. */
static void merge(struct yaml_reader *reader, struct ug_yaml *map, const struct ug_yaml *lender)
{
    UG_EACH (child, lender->children)
        if (!ug_yaml_get(map, (*child)->key)) {
            (*child)->parent = map;
            UG_PUSH(reader->arena, map->children, *child);
        }
}

static bool read_map(struct yaml_reader *reader, struct ug_yaml *map, int depth)
{
    map->kind = UG_YAML_MAP;
    const struct ug_yaml *lender = NULL;
    while (advance(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT) {
            if (lender)
                merge(reader, map, lender);
            return true;
        }
        struct ug_place place = here(reader);
        if (reader->event.type != YAML_SCALAR_EVENT)
            return ug_fail(reader->err, UG_CAUSE_CASE, place, "a key must be a plain word");
        const char *key = ug_strdup(reader->arena, (const char *)reader->event.data.scalar.value);
        const struct ug_yaml *earlier = ug_yaml_get(map, key);
        if (earlier)
            return ug_fail(reader->err, UG_CAUSE_CASE, place,
                           "duplicate key '%s'; it is first given on line %d", key, earlier->line);
        struct ug_yaml *value = advance(reader) ? read_node(reader, map, depth + 1) : NULL;
        if (!value)
            return false;
        value->key = key;
        value->line = place.line;
        if (!lender && value->kind == UG_YAML_MAP && strcmp(key, "<<") == 0)
            lender = value;
        else
            UG_PUSH(reader->arena, map->children, value);
    }
    return false;
}

static struct ug_yaml *read_node(struct yaml_reader *reader, const struct ug_yaml *parent,
                                 int depth)
{
    const yaml_event_t *event = &reader->event;
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(reader, parent, depth);
    struct ug_yaml *node = new_node(reader, parent, depth);
    if (!node)
        return NULL;
    bool is_scalar = event->type == YAML_SCALAR_EVENT;
    bool is_list = event->type == YAML_SEQUENCE_START_EVENT;
    const yaml_char_t *label = is_scalar ? event->data.scalar.anchor
                               : is_list ? event->data.sequence_start.anchor
                                         : event->data.mapping_start.anchor;
    struct anchor anchor = {ug_strdup(reader->arena, (const char *)label), node};
    if (!(is_scalar ? read_scalar(reader, node)
          : is_list ? read_list(reader, node, depth)
                    : read_map(reader, node, depth)))
        return NULL;
    if (anchor.name)
        UG_PUSH(reader->arena, reader->anchors, anchor);
    return node;
}

static bool read_stream(struct yaml_reader *reader, const struct ug_yaml **root)
{
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return *root || ug_fail(reader->err, UG_CAUSE_CASE, (struct ug_place){reader->path, 1},
                                    "the file is empty");
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        struct ug_place place = here(reader);
        const struct ug_yaml *node = advance(reader) ? read_node(reader, NULL, 0) : NULL;
        if (!node)
            return false;
        if (node->kind != UG_YAML_NULL && *root)
            return ug_fail(reader->err, UG_CAUSE_CASE, place,
                           "a second YAML document starts here; a file holds one case");
        if (node->kind != UG_YAML_NULL)
            *root = node;
    }
    return false;
}

/* Text copied from a web page has them, and neither YAML nor C takes them for blanks. */
static void replace_no_break_spaces(char *text)
{
    char *end = text;
    for (const char *from = text; *from; from++) {
        bool found = strncmp(from, "\u00a0", 2) == 0;
        *end++ = found ? ' ' : *from;
        from += found;
    }
    *end = '\0';
}

const struct ug_yaml *ug_yaml_read(struct ug_arena *arena, const char *path, const char **source,
                                   struct ug_error *err)
{
    size_t size;
    char *text = ug_file_read(arena, path, MAX_BYTES, &size, err);
    text = text ? ug_text_decode(arena, path, text, size, err) : NULL;
    if (!text)
        return NULL;
    replace_no_break_spaces(text);
    *source = text;
    struct yaml_reader reader = {.arena = arena, .path = path, .text = text, .err = err};
    for (const char *line = text; *line; line += *line == '\n') {
        UG_PUSH(arena, reader.lines, line);
        line += strcspn(line, "\n");
    }
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, strlen(text));
    const struct ug_yaml *root = NULL;
    bool ok = read_stream(&reader, &root);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return ok ? root : NULL;
}
