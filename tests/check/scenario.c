#include "tests/check/scenario.h"

static const char *case_text(struct ug_arena *arena, const struct trial *trial)
{
    const char *fill = trial->fill ? trial->fill : "uniform(1, 2)";
    return ug_format(
        arena,
        "root: %s/tests/check/data/%s\n"
        "port: {source: port.cu, run: 'port(which, {x, y, d, k, tally, n, variant, steps});'}\n"
        "%soriginal: {source: original.c, run: 'struct data a = {x, y, d, k, tally, n, variant, "
        "steps}; "
        "original(which, a);'}\n"
        "params: {which: %d, variant: %d, steps: %d, n: %d}\n"
        "buffers:\n"
        "  x: {type: float, count: n, fill: \"%s\"}\n"
        "  d: {type: double, count: n, fill: \"%s\"}\n"
        "  y: {type: float, count: n}\n"
        "  k: {type: int, count: n}\n"
        "  tally: {type: int, count: 1, fill: 0}\n"
        "check: {%s}\n%s\n",
        getenv("ULPGATE_SOURCE"), trial->sources ? trial->sources : "",
        trial->no_original ? "# " : "", trial->which, trial->variant, trial->steps,
        trial->n ? trial->n : 32, fill, fill, trial->check ? trial->check : "y: {ulp: 16}",
        trial->extra ? trial->extra : "");
}

const struct ug_result *check_trial(struct folder *folder, struct trial trial)
{
    const char *path = put_text(folder, "case.yaml", case_text(&folder->arena, &trial));
    struct ug_result *result = UG_NEW(&folder->arena, struct ug_result, 1);
    trial.options.device =
        trial.options.device == UG_DEVICE_GPU ? UG_DEVICE_GPU : UG_DEVICE_EMULATED;
    ug_check(ug_case_open(&folder->arena, path), &(struct ug_case_choice){0}, &trial.options,
             result);
    ug_arena_adopt(&folder->arena, &result->arena);
    return result;
}

static void print_findings(const struct ug_result *result)
{
    UG_EACH (finding, result->findings) {
        print_error("%s:%d: %s\n", finding->place.file, finding->place.line, finding->message);
        UG_EACH (note, finding->notes)
            print_error("  %s, line %d: %s\n", note->label, note->place.line, note->text);
    }
}

void assert_verdict(const struct ug_result *result, const char *expected)
{
    char got[64];
    bool with_cause = strchr(expected, '/') && result->findings.count;
    snprintf(got, sizeof got, "%s%s%s", ug_verdict_name(result->verdict), with_cause ? "/" : "",
             with_cause ? ug_cause_name(result->findings.items[0].cause) : "");
    if (strcmp(got, expected) != 0)
        print_findings(result);
    assert_string_equal(got, expected);
    /* Whoever is left undecided is told what would settle it. */
    if (result->verdict == UG_UNDECIDED)
        assert_non_null(result->findings.items[0].hint);
}

void assert_place(const struct ug_result *result, struct ug_place place, const char *name)
{
    struct ug_arena arena = {0};
    struct ug_error err;
    char *text = ug_file_read(&arena, ug_format(&arena, "%s/%s", result->root, place.file), 1 << 20,
                              NULL, &err);
    const char *line = NULL;
    for (int number = 0; text && number < place.line; number++)
        line = strsep(&text, "\n");
    bool found = line && strstr(line, ug_format(&arena, "[%s]", name));
    ug_arena_free(&arena);
    if (!found) {
        print_findings(result);
        fail_msg("%s:%d is not the line [%s]", place.file, place.line, name);
    }
}

void assert_blamed(const struct ug_result *result, const char *expected, const char *name)
{
    assert_verdict(result, expected);
    assert_place(result, result->findings.items[0].place, name);
}

const struct ug_note *note_saying(const struct ug_result *result, const char *label,
                                  const char *words)
{
    assert_true(result->findings.count > 0);
    UG_EACH (note, result->findings.items[0].notes)
        if (strcmp(note->label, label) == 0 && strstr(note->text, words))
            return note;
    print_findings(result);
    fail_msg("no note '%s' says \"%s\"", label, words);
    return NULL;
}

bool has_remark(const struct ug_result *result, const char *words)
{
    UG_EACH (remark, result->remarks)
        if (strstr(*remark, words))
            return true;
    return false;
}

bool has_warning(const struct ug_result *result, enum ug_cause cause)
{
    UG_EACH (warning, result->warnings)
        if (warning->cause == cause)
            return true;
    return false;
}
