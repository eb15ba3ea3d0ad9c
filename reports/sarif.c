/* reports/sarif.c: SARIF 2.1.0. Files under the working folder get paths relative to it. */
#include <inttypes.h>
#include <strings.h>
#include <xxhash.h>

#include "base/dictionary.h"
#include "base/file.h"
#include "reports/escape.h"
#include "reports/json.h"
#include "reports/words.h"

#define WORKING_FOLDER "%SRCROOT%"

struct log {
    struct ug_arena arena;
    json_t *rules, *entries;
    struct ug_dictionary fingerprints; /* how often each has been given out */
    bool has_rule[UG_CAUSE_COUNT];
};

/* SARIF reads [text](target) as a link and {0} as a placeholder, even in plain text. */
static json_t *message_of(struct ug_arena *arena, const char *text)
{
    struct ug_capture capture;
    FILE *out = ug_capture_begin(&capture);
    for (const char *at = ug_escape(arena, UG_AS_UTF8, text); *at; at++) {
        if (*at == ']' && at[1] == '(')
            fputc('\\', out);
        if (*at == '{' || *at == '}')
            fputc(*at, out);
        fputc(*at, out);
    }
    return json_pack("{ss}", "text", ug_capture_end(arena, &capture));
}

static json_t *location_of(struct ug_arena *arena, const struct ug_result *result,
                           struct ug_place place)
{
    const char *file = ug_file_from_here(arena, result, place.file);
    const char *uri = ug_format(arena, "%s%s", file[0] == '/' ? "file://" : "",
                                ug_escape(arena, UG_AS_URI, file));
    const char *line = ug_source_at(result, place);
    json_t *snippet = line ? json_pack("{ss}", "text", ug_escape(arena, UG_AS_UTF8, line)) : NULL;
    int number = UG_MAX(1, place.line), end = 1 + (line ? (int)ug_text_width(line) : 0);
    return json_pack("{s{s{ss ss*} s{si si si si so*}}}", "physicalLocation", "artifactLocation",
                     "uri", uri, "uriBaseId", file[0] == '/' ? NULL : WORKING_FOLDER, "region",
                     "startLine", number, "startColumn", 1, "endLine", number, "endColumn", end,
                     "snippet", snippet);
}

/* Code scanning drops a result that has no location, so the case file stands in. */
static struct ug_place place_of_case(struct ug_arena *arena, const struct ug_result *result)
{
    const char *path = result->path ? result->path : result->name, *dot = strrchr(path, '.');
    if (result->from_dumps)
        return (struct ug_place){path};
    bool is_file = dot && (!strcasecmp(dot, ".yaml") || !strcasecmp(dot, ".yml"));
    return (struct ug_place){is_file ? path : ug_format(arena, "%s/case.yaml", path)};
}

static const char *rule_for(struct log *log, enum ug_cause cause)
{
    const char *id = cause ? ug_cause_name(cause) : "gate";
    const char *meaning = ug_cause_meaning(cause);
    if (!log->has_rule[cause])
        json_array_append_new(log->rules,
                              json_pack("{ss s{ss} s{ss++} s{ss}}", "id", id, "shortDescription",
                                        "text", meaning, "fullDescription", "text", meaning, " ",
                                        ug_cause_consequence(cause), "help", "text",
                                        ug_cause_advice(cause)));
    log->has_rule[cause] = true;
    return id;
}

static json_t *related_to(struct log *log, const struct ug_result *result,
                          const struct ug_finding *finding)
{
    json_t *related = json_array();
    UG_EACH (note, finding->notes) {
        if (!note->place.file)
            continue;
        json_t *location = location_of(&log->arena, result, note->place);
        const char *text = note->label && *note->label
                               ? ug_format(&log->arena, "%s %s", note->label, note->text)
                               : note->text;
        json_object_set_new(location, "id", json_integer((json_int_t)json_array_size(related)));
        json_object_set_new(location, "message", message_of(&log->arena, text));
        json_array_append_new(related, location);
    }
    return related;
}

/* Code scanning follows a result by this. It holds no line number, so edits elsewhere keep it. */
static const char *fingerprint_of(struct log *log, const struct ug_result *result,
                                  const struct ug_finding *finding)
{
    const char *line = ug_source_at(result, finding->place);
    const char *text =
        ug_format(&log->arena, "%s\n%s\n%s", ug_title_text(&log->arena, result),
                  ug_cause_name(finding->cause), line ? line + strspn(line, " \t") : "");
    uint64_t hash = XXH3_64bits(text, strlen(text));
    return ug_format(&log->arena, "%016" PRIx64 ":%u", hash,
                     ++*ug_dictionary_at(&log->arena, &log->fingerprints, &hash, sizeof hash));
}

static void add_entry(struct log *log, const struct ug_result *result,
                      const struct ug_finding *finding, const char *level, const char *accepted)
{
    struct ug_arena *arena = &log->arena;
    const char *text =
        ug_format(arena, "%s: %s%s%s", ug_title_text(arena, result), finding->message,
                  finding->hint ? "\nHint: " : "", finding->hint ? finding->hint : "");
    json_t *location = finding->place.file ? location_of(arena, result, finding->place)
                                           : location_of(arena, &(struct ug_result){0},
                                                         place_of_case(arena, result));
    /* Every result has this list, or none may (3.27.23). */
    json_t *suppressions = accepted
                               ? json_pack("[{ss ss ss}]", "kind", "external", "status", "accepted",
                                           "justification", ug_escape(arena, UG_AS_UTF8, accepted))
                               : json_array();
    json_array_append_new(
        log->entries,
        json_pack("{ss ss so s[o] so so s{ss}}", "ruleId", rule_for(log, finding->cause), "level",
                  accepted ? "note" : level, "message", message_of(arena, text), "locations",
                  location, "relatedLocations", related_to(log, result, finding), "suppressions",
                  suppressions, "partialFingerprints", "primaryLocationLineHash",
                  fingerprint_of(log, result, finding)));
}

static void add_case(struct log *log, const struct ug_result *result)
{
    const char *expected = ug_result_as_expected(result) ? "the case expects this verdict" : NULL;
    bool explained = result->regressions.count;
    UG_EACH (finding, result->findings) {
        add_entry(log, result, finding, "error", finding->allowed ? finding->allowed : expected);
        explained |= !finding->allowed;
    }
    UG_EACH (finding, result->regressions)
        add_entry(log, result, finding, "error", NULL);
    UG_EACH (finding, result->warnings)
        add_entry(log, result, finding, "warning", finding->allowed);
    if (ug_result_status(result) && !explained) {
        const char *gate = ug_gate_text(&log->arena, result);
        struct ug_finding failure = {.message = ug_format(&log->arena, "%s, %s",
                                                          ug_verdict_text(&log->arena, result),
                                                          gate ? gate : ug_reason_text(result))};
        add_entry(log, result, &failure, "error", NULL);
    }
}

static json_t *invocation_of(struct ug_arena *arena, const struct ug_results *results)
{
    json_t *notifications = json_array();
    struct ug_strings notes = ug_summary_notes(arena, results);
    UG_EACH (note, notes)
        json_array_append_new(notifications,
                              json_pack("{ss so}", "level",
                                        ug_starts_with(*note, "warning") ? "warning" : "note",
                                        "message", message_of(arena, *note)));
    return json_pack("{sb so}", "executionSuccessful", ug_results_status(results) != UG_ERROR,
                     "toolExecutionNotifications", notifications);
}

void ug_sarif_write(FILE *out, const struct ug_results *results)
{
    struct log log = {.rules = json_array(), .entries = json_array()};
    UG_EACH (result, *results)
        add_case(&log, result);
    const char *here = ug_escape(&log.arena, UG_AS_URI, ug_canonical_path(&log.arena, "."));
    json_t *run = json_pack("{s{s{ss ss so}} s[o] s{s{ss++}} ss so}", "tool", "driver", "name",
                            "ulpgate", "version", UG_VERSION, "rules", log.rules, "invocations",
                            invocation_of(&log.arena, results), "originalUriBaseIds",
                            WORKING_FOLDER, "uri", "file://", here, here[1] ? "/" : "",
                            "columnKind", "unicodeCodePoints", "results", log.entries);
    ug_json_dump(out, json_pack("{ss ss s[o]}", "$schema",
                                "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0",
                                "runs", run));
    ug_arena_free(&log.arena);
}
