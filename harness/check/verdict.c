#include "harness/check/verdict.h"

/* "kernels/port.cu" names "/home/me/kernels/port.cu", but "port.cu" does not name "import.cu". */
static bool names_file(const char *written, const char *path)
{
    while (strncmp(written, "./", 2) == 0 || strncmp(written, "../", 3) == 0)
        written = strchr(written, '/') + 1;
    size_t length = strlen(written), whole = path ? strlen(path) : 0;
    return path && whole >= length && strcmp(path + whole - length, written) == 0 &&
           (whole == length || path[whole - length - 1] == '/');
}

static bool covers(struct ug_place written, struct ug_place place)
{
    return !written.file ||
           (names_file(written.file, place.file) && (!written.line || written.line == place.line));
}

/* A race has two lines, and the user may name either. */
static bool accepts(const struct ug_allowance *allowance, const struct ug_finding *finding)
{
    if (allowance->cause != finding->cause)
        return false;
    if (finding->cause == UG_CAUSE_RACE)
        UG_EACH (note, finding->notes)
            if (covers(allowance->at, note->place))
                return true;
    return covers(allowance->at, finding->place);
}

const struct ug_allowance *ug_allowance_for(const struct ug_case *spec,
                                            const struct ug_finding *finding)
{
    UG_EACH (allowance, spec->allowances)
        if (accepts(allowance, finding))
            return allowance;
    return NULL;
}

/* A file outside the root stays absolute, unless it lies beside or just above it. */
static void make_relative(struct ug_arena *arena, struct ug_place *place, const char *root)
{
    static const char *const ways_up[] = {"", "../", "../../"};
    size_t length = root && place->file ? strlen(root) : 0;
    for (size_t up = 0; up < UG_COUNT(ways_up) && length; up++) {
        if (strncmp(place->file, root, length) == 0 && place->file[length] == '/') {
            place->file = ug_format(arena, "%s%s", ways_up[up], place->file + length + 1);
            return;
        }
        while (length && root[--length] != '/')
            continue;
    }
}

static int rank(const struct ug_finding *finding)
{
    static const int ranks[UG_VERDICT_COUNT] = {
        [UG_ERROR] = 0,     [UG_BUG] = 1,   [UG_FLAKY] = 2,
        [UG_UNDECIDED] = 3, [UG_DRIFT] = 4, [UG_PASS] = 5,
    };
    return finding->allowed ? UG_VERDICT_COUNT : ranks[ug_cause_verdict(finding->cause)];
}

static void tidy(const struct ug_case *spec, struct ug_arena *arena, struct ug_findings *list)
{
    UG_EACH (finding, *list) {
        const struct ug_allowance *allowance = ug_allowance_for(spec, finding);
        if (allowance)
            finding->allowed = ug_strdup(arena, allowance->why ? allowance->why : "");
        make_relative(arena, &finding->place, spec->root);
        UG_EACH (note, finding->notes)
            make_relative(arena, &note->place, spec->root);
    }
    for (size_t i = 1; i < list->count; i++) {
        struct ug_finding finding = list->items[i];
        size_t at = i;
        for (; at > 0 && rank(&list->items[at - 1]) > rank(&finding); at--)
            list->items[at] = list->items[at - 1];
        list->items[at] = finding;
    }
}

static const char *reason_to_pass(const struct ug_case *spec, const struct ug_result *result)
{
    if (result->findings.count)
        return "the only findings are those that the case allows";
    if (!spec->lift)
        return "the port is within budget; its logic and races were not examined";
    if (!result->logic_compared)
        return "no fault was found, and the port is within budget of its own exact result";
    return "the port computes what the original does, and is within budget";
}

void ug_pronounce(const struct ug_case *spec, struct ug_result *result)
{
    tidy(spec, &result->arena, &result->findings);
    tidy(spec, &result->arena, &result->warnings);
    const struct ug_finding *first = result->findings.items;
    bool passes = !result->findings.count || first->allowed;
    result->verdict = passes ? UG_PASS : ug_cause_verdict(first->cause);
    result->reason = passes ? reason_to_pass(spec, result) : first->message;
}
