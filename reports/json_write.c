#include <inttypes.h>
#include <math.h>

#include "reports/escape.h"
#include "reports/json.h"
#include "reports/layout.h"

static json_t *value_of(struct ug_arena *arena, const struct ug_json_field *field, const char *at);

json_t *ug_json_real(double value)
{
    if (isfinite(value))
        return json_real(value);
    return json_string(isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
}

json_t *ug_json_text(struct ug_arena *arena, const char *text)
{
    return text ? json_string(ug_escape(arena, UG_AS_UTF8, text)) : json_null();
}

void ug_json_dump(FILE *out, json_t *top)
{
    json_dumpf(top, out, JSON_INDENT(1));
    fputc('\n', out);
    json_decref(top);
}

static json_t *object_of(struct ug_arena *arena, const struct ug_json_field *fields, const char *at)
{
    json_t *object = json_object();
    for (const struct ug_json_field *field = fields; field->key; field++) {
        if (((field->flags & UG_JSON_IF_TRUE) && !*(const bool *)(at + field->offset)) ||
            (field->needs && !*(const char *const *)(at + field->needs - 1)))
            continue;
        json_t *value = value_of(arena, field, at + field->offset);
        if (value || field->flags & UG_JSON_NULLABLE)
            json_object_set_new(object, field->key, value ? value : json_null());
    }
    return object;
}

static json_t *array_of(struct ug_arena *arena, const struct ug_json_field *field,
                        const char *items, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, value_of(arena, field->inner, items + i * field->item_size));
    return array;
}

static json_t *hex_of(struct ug_arena *arena, struct ug_json_list bytes)
{
    char *text = ug_alloc(arena, 2 * bytes.count + 1);
    for (size_t i = 0; i < bytes.count; i++)
        snprintf(text + 2 * i, 3, "%02x", (uint8_t)bytes.items[i]);
    return json_string(text);
}

static struct ug_json_list list_at(const char *at)
{
    struct ug_json_list list;
    memcpy(&list, at, sizeof list);
    return list;
}

static json_t *visited_of(struct ug_visited visited)
{
    return json_pack("{sI sI}", "visited", (json_int_t)visited.count, "total",
                     (json_int_t)visited.total);
}

static json_t *coverage_of(struct ug_arena *arena, const struct ug_json_field *field,
                           const struct ug_coverage *coverage)
{
    struct ug_coverage_totals totals = ug_coverage_totals(coverage);
    if (!coverage->files.count)
        return NULL;
    json_t *object = json_pack("{so so}", "lines", visited_of(totals.lines), "directions",
                               visited_of(totals.directions));
    json_object_update_new(object, object_of(arena, field->inner, (const char *)coverage));
    return object;
}

/* NULL where the value is left out. */
static json_t *value_of(struct ug_arena *arena, const struct ug_json_field *field, const char *at)
{
    switch (field->kind) {
    case UG_JSON_TEXT: {
        const char *text = *(const char *const *)at;
        if (!text && !(field->flags & UG_JSON_REQUIRED))
            return NULL;
        return json_string(ug_escape(arena, UG_AS_UTF8, text));
    }
    case UG_JSON_BOOL:
        return json_boolean(*(const bool *)at);
    case UG_JSON_INT:
        return field->flags & UG_JSON_NULLABLE && !*(const int *)at
                   ? NULL
                   : json_integer(*(const int *)at);
    case UG_JSON_I64:
        return json_integer(*(const int64_t *)at);
    case UG_JSON_U32:
        return json_integer(*(const uint32_t *)at);
    case UG_JSON_U64: {
        uint64_t value = *(const uint64_t *)at;
        return value > INT64_MAX ? json_sprintf("%" PRIu64, value) : json_integer((int64_t)value);
    }
    case UG_JSON_REAL:
        return ug_json_real(*(const double *)at);
    case UG_JSON_LIMIT:
        return isnan(*(const double *)at) ? NULL : ug_json_real(*(const double *)at);
    case UG_JSON_BIN:
        return ug_json_real(ug_bin_limit(*(const int *)at));
    case UG_JSON_VERDICT:
        return json_string(ug_verdict_name(*(const enum ug_verdict *)at));
    case UG_JSON_CAUSE:
        return json_string(ug_cause_name(*(const enum ug_cause *)at));
    case UG_JSON_TYPE:
        return json_string(ug_types[*(const enum ug_type *)at].name);
    case UG_JSON_HEX:
        return hex_of(arena, list_at(at));
    case UG_JSON_OBJECT:
        return object_of(arena, field->inner, at);
    case UG_JSON_PATH:
        return ((const struct ug_errors *)at)->present ? object_of(arena, field->inner, at) : NULL;
    case UG_JSON_COVERAGE:
        return coverage_of(arena, field, (const struct ug_coverage *)at);
    case UG_JSON_LIST:
        return array_of(arena, field, list_at(at).items, list_at(at).count);
    case UG_JSON_TRIPLE:
        return array_of(arena, field, at, 3);
    }
    return NULL;
}

void ug_json_write(FILE *out, const struct ug_results *results)
{
    json_t *cases = json_array(), *summary = json_object();
    json_int_t counts[UG_VERDICT_COUNT] = {0};
    UG_EACH (result, *results) {
        struct ug_arena arena = {0};
        json_t *item = value_of(&arena, &ug_json_case, (const char *)result);
        json_object_set_new(item, "status", json_integer(ug_result_status(result)));
        if (!json_object_size(json_object_get(item, "coverage"))) {
            json_object_del(item, "coverage");
            json_object_del(item, "unvisited_source");
        }
        json_array_append_new(cases, item);
        counts[result->verdict]++;
        ug_arena_free(&arena);
    }
    for (enum ug_verdict verdict = 0; verdict < UG_VERDICT_COUNT; verdict++)
        json_object_set_new(summary, ug_verdict_name(verdict), json_integer(counts[verdict]));
    struct ug_arena arena = {0};
    json_t *top = json_pack("{si ss si so}", "format", UG_JSON_FORMAT, "version", UG_VERSION,
                            "status", ug_results_status(results), "summary", summary);
    json_t *suite = value_of(&arena, &ug_json_suite, (const char *)results);
    if (!results->warnings.count)
        json_object_del(suite, "warnings");
    json_object_update(top, suite);
    json_decref(suite);
    json_object_set_new(top, "cases", cases);
    ug_json_dump(out, top);
    ug_arena_free(&arena);
}
