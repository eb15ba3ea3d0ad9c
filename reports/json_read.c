#include <errno.h>
#include <jansson.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "base/file.h"
#include "reports/json.h"
#include "reports/layout.h"

enum { MAX_FILE_BYTES = 1 << 30 };

struct json_reader {
    struct ug_arena *arena;
    const char *problem;
    const char *where; /* ".outputs[0].count", built up on the way out of a failure */
};

static bool read_value(struct json_reader *reader, const struct ug_json_field *field, json_t *value,
                       char *at);

static bool expect(struct json_reader *reader, bool holds, const char *what)
{
    if (!holds)
        reader->problem = what;
    return holds;
}

static bool read_real(struct json_reader *reader, json_t *value, double *real)
{
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    bool named = !strcmp(text, "inf") || !strcmp(text, "-inf") || !strcmp(text, "nan");
    *real = named ? strtod(text, NULL) : json_number_value(value);
    return expect(reader, named || json_is_number(value), "a number, \"inf\" or \"nan\"");
}

static bool is_whole(struct json_reader *reader, json_t *value, json_int_t least, json_int_t most)
{
    json_int_t whole = json_integer_value(value);
    return expect(reader, json_is_integer(value) && whole >= least && whole <= most,
                  "a whole number in range");
}

static bool read_u64(struct json_reader *reader, json_t *value, uint64_t *whole)
{
    const char *text = json_string_value(value);
    if (!text) {
        *whole = (uint64_t)json_integer_value(value);
        return is_whole(reader, value, 0, INT64_MAX);
    }
    errno = 0;
    *whole = strtoull(text, NULL, 10);
    return expect(reader, *text && !text[strspn(text, "0123456789")] && !errno, "a whole number");
}

static bool read_bin(struct json_reader *reader, json_t *value, int *bin)
{
    double limit;
    if (!read_real(reader, value, &limit))
        return false;
    for (*bin = 0; *bin < UG_BIN_INFINITE && ug_bin_limit(*bin) < limit;)
        ++*bin;
    return true;
}

static bool read_name(struct json_reader *reader, enum ug_json_kind kind, json_t *value, char *at)
{
    const char *name = json_is_string(value) ? json_string_value(value) : "?";
    if (kind == UG_JSON_VERDICT) {
        *(enum ug_verdict *)at = ug_verdict_named(name);
        return expect(reader, ug_verdict_named(name) != UG_VERDICT_COUNT, "a verdict");
    }
    if (kind == UG_JSON_CAUSE) {
        *(enum ug_cause *)at = ug_cause_named(name);
        return expect(reader, !*name || ug_cause_named(name) != UG_CAUSE_NONE, "a known cause");
    }
    enum ug_type type = 0;
    while (type < UG_TYPE_COUNT && strcmp(name, ug_types[type].name) != 0)
        type++;
    *(enum ug_type *)at = type;
    return expect(reader, type < UG_TYPE_COUNT, "a type");
}

static bool read_hex(struct json_reader *reader, json_t *value, char *at)
{
    const char *text = json_is_string(value) ? json_string_value(value) : "?";
    size_t length = strlen(text);
    if (!expect(reader, length % 2 == 0 && strspn(text, "0123456789abcdef") == length,
                "pairs of hex digits"))
        return false;
    struct ug_json_list list = {ug_alloc(reader->arena, length / 2), length / 2, length / 2};
    for (size_t i = 0; i < list.count; i++)
        list.items[i] = (char)strtol((char[]){text[2 * i], text[2 * i + 1], 0}, NULL, 16);
    memcpy(at, &list, sizeof list);
    return true;
}

/* `object` may be NULL, which gives every field its default. */
static bool read_object(struct json_reader *reader, const struct ug_json_field *fields,
                        json_t *object, char *at)
{
    if (!expect(reader, !object || json_is_object(object), "an object"))
        return false;
    for (const struct ug_json_field *field = fields; field->key; field++) {
        json_t *value = json_object_get(object, field->key);
        if (!read_value(reader, field, json_is_null(value) ? NULL : value, at + field->offset)) {
            reader->where = ug_format(reader->arena, ".%s%s", field->key, reader->where);
            return false;
        }
    }
    return true;
}

static bool read_items(struct json_reader *reader, const struct ug_json_field *field, json_t *array,
                       char *items)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (!read_value(reader, field->inner, json_array_get(array, i),
                        items + i * field->item_size)) {
            reader->where = ug_format(reader->arena, "[%zu]%s", i, reader->where);
            return false;
        }
    }
    return true;
}

static bool read_list(struct json_reader *reader, const struct ug_json_field *field, json_t *array,
                      char *at)
{
    size_t count = json_array_size(array);
    struct ug_json_list list = {ug_alloc(reader->arena, count * field->item_size), count, count};
    memcpy(at, &list, sizeof list);
    return expect(reader, json_is_array(array), "a list") &&
           read_items(reader, field, array, list.items);
}

static bool read_path(struct json_reader *reader, const struct ug_json_field *field, json_t *object,
                      struct ug_errors *errors)
{
    errors->present = true;
    errors->type = UG_FLOAT;
    const struct ug_map *map = &errors->map;
    size_t cells;
    return read_object(reader, field->inner, object, (char *)errors) &&
           expect(reader,
                  !__builtin_mul_overflow(map->rows, map->columns, &cells) &&
                      cells == map->cells.count,
                  "a map with rows * columns cells");
}

/* The merge puts it in order, whatever order it was stored in. */
static bool read_coverage(struct json_reader *reader, const struct ug_json_field *field,
                          json_t *object, struct ug_coverage *coverage)
{
    struct ug_coverage stored = {0};
    if (!read_object(reader, field->inner, object, (char *)&stored))
        return false;
    UG_EACH (file, stored.files)
        UG_EACH (direction, file->directions)
            if (!expect(reader, direction->branch, "a side whose branches count from 1"))
                return false;
    ug_coverage_merge(reader->arena, coverage, &stored);
    return true;
}

static bool read_absent(struct json_reader *reader, const struct ug_json_field *field, char *at)
{
    if (!expect(reader, !(field->flags & UG_JSON_REQUIRED), "there"))
        return false;
    if (field->kind == UG_JSON_LIMIT)
        *(double *)at = NAN;
    return field->kind != UG_JSON_OBJECT || read_object(reader, field->inner, NULL, at);
}

static bool read_value(struct json_reader *reader, const struct ug_json_field *field, json_t *value,
                       char *at)
{
    if (!value)
        return read_absent(reader, field, at);
    switch (field->kind) {
    case UG_JSON_TEXT:
        *(const char **)at = ug_strdup(reader->arena, json_string_value(value));
        return expect(reader, json_is_string(value), "a string");
    case UG_JSON_BOOL:
        *(bool *)at = json_is_true(value);
        return expect(reader, json_is_boolean(value), "true or false");
    case UG_JSON_INT:
        *(int *)at = (int)json_integer_value(value);
        return is_whole(reader, value, 0, INT_MAX / 2);
    case UG_JSON_I64:
        *(int64_t *)at = json_integer_value(value);
        return is_whole(reader, value, INT64_MIN, INT64_MAX);
    case UG_JSON_U32:
        *(uint32_t *)at = (uint32_t)json_integer_value(value);
        return is_whole(reader, value, 0, UINT32_MAX);
    case UG_JSON_U64:
        return read_u64(reader, value, (uint64_t *)at);
    case UG_JSON_REAL:
    case UG_JSON_LIMIT:
        return read_real(reader, value, (double *)at);
    case UG_JSON_BIN:
        return read_bin(reader, value, (int *)at);
    case UG_JSON_VERDICT:
    case UG_JSON_CAUSE:
    case UG_JSON_TYPE:
        return read_name(reader, field->kind, value, at);
    case UG_JSON_HEX:
        return read_hex(reader, value, at);
    case UG_JSON_OBJECT:
        return read_object(reader, field->inner, value, at);
    case UG_JSON_PATH:
        return read_path(reader, field, value, (struct ug_errors *)at);
    case UG_JSON_COVERAGE:
        return read_coverage(reader, field, value, (struct ug_coverage *)at);
    case UG_JSON_LIST:
        return read_list(reader, field, value, at);
    case UG_JSON_TRIPLE:
        return expect(reader, json_array_size(value) == 3, "three numbers") &&
               read_items(reader, field, value, at);
    }
    return false;
}

static bool read_cases(struct ug_arena *arena, struct ug_place place, json_t *top,
                       struct ug_results *results, struct ug_error *err)
{
    json_t *format = json_object_get(top, "format"), *cases = json_object_get(top, "cases");
    if (!json_is_integer(format) || !json_is_array(cases))
        return ug_fail(err, UG_CAUSE_CASE, place,
                       "not a result of ulpgate: it needs the keys 'format' and 'cases'");
    if (json_integer_value(format) != UG_JSON_FORMAT)
        return ug_fail(err, UG_CAUSE_CASE, place,
                       "this is format %lld; this ulpgate reads format %d",
                       json_integer_value(format), UG_JSON_FORMAT);
    struct json_reader outer = {arena, .where = ""};
    const struct ug_shard *shard = &results->shard;
    if (!read_value(&outer, &ug_json_suite, top, (char *)results))
        return ug_fail(err, UG_CAUSE_CASE, place, "%s should be %s", outer.where + 1,
                       outer.problem);
    if (shard->suite ? !shard->index || shard->index > shard->count : shard->count || shard->index)
        return ug_fail(err, UG_CAUSE_CASE, place,
                       "shard should have a suite, and an index from 1 to its count");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        struct ug_result *result = UG_PUSH(arena, *results, (struct ug_result){0});
        struct json_reader reader = {&result->arena, .where = ""};
        if (!read_value(&reader, &ug_json_case, json_array_get(cases, i), (char *)result))
            return ug_fail(err, UG_CAUSE_CASE, place, "cases[%zu]%s should be %s", i, reader.where,
                           reader.problem);
    }
    return true;
}

bool ug_json_parse(struct ug_arena *arena, const char *origin, const char *text, size_t size,
                   struct ug_results *results, struct ug_error *err)
{
    size_t mark = size >= 3 && !memcmp(text, "\xef\xbb\xbf", 3) ? 3 : 0, before = results->count;
    json_error_t problem;
    json_t *top = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, &problem);
    if (!top)
        return ug_fail(err, UG_CAUSE_CASE, (struct ug_place){origin, UG_MAX(0, problem.line)},
                       "not JSON: %s", problem.text);
    bool ok = read_cases(arena, (struct ug_place){origin, 0}, top, results, err);
    json_decref(top);
    while (!ok && results->count > before)
        ug_arena_free(&results->items[--results->count].arena);
    return ok;
}

bool ug_json_read(struct ug_arena *arena, const char *path, struct ug_results *results,
                  struct ug_error *err)
{
    struct ug_arena file = {0};
    size_t size = 0;
    const char *text = ug_file_read(&file, path, MAX_FILE_BYTES, &size, err);
    bool ok = text && ug_json_parse(arena, path, text, size, results, err);
    ug_arena_free(&file);
    return ok;
}
