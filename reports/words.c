#include "reports/words.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"

const char *ug_number_text(struct ug_arena *arena, double value)
{
    if (isnan(value))
        return "nan";
    if (fabs(value) >= 999.5 && fabs(value) < 99999.5)
        return ug_format(arena, "%.0f", value);
    char *text = ug_format(arena, fabs(value) < 0.001 && value ? "%.2e" : "%.3g", value);
    char *mark = strchr(text, 'e'), *end = mark;
    if (!mark)
        return text;
    while (end[-1] == '0')
        end--;
    return ug_format(arena, "%.*se%ld", (int)(end - text) - (end[-1] == '.'), text,
                     strtol(mark + 1, NULL, 10));
}

const char *ug_count_text(struct ug_arena *arena, size_t count)
{
    if (count < 1000)
        return ug_format(arena, "%zu", count);
    return ug_format(arena, "%s,%03zu", ug_count_text(arena, count / 1000), count % 1000);
}

const char *ug_place_text(struct ug_arena *arena, struct ug_place place)
{
    if (!place.file)
        return "";
    return place.line ? ug_format(arena, "%s:%d", place.file, place.line) : place.file;
}

const char *ug_element_text(struct ug_arena *arena, const struct ug_output *output, size_t index)
{
    const char *inner = "";
    for (size_t k = output->shape.count; k > 1; k--) {
        size_t length = UG_MAX(1, output->shape.items[k - 1]);
        inner = ug_format(arena, "[%zu]%s", index % length, inner);
        index /= length;
    }
    return ug_format(arena, "%s[%zu]%s", output->name, index, inner);
}

const char *ug_budget_text(struct ug_arena *arena, const struct ug_output *output)
{
    const struct ug_budget *budget = &output->budget;
    const struct {
        const char *before, *after;
        double limit;
    } parts[] = {{"", " ULP", budget->ulp},
                 {"rel ", "", budget->rel},
                 {"abs ", "", budget->abs},
                 {"norm ", "", budget->norm}};
    const char *text = "";
    for (size_t k = 0; k < UG_COUNT(parts); k++)
        if (!isnan(parts[k].limit))
            text = ug_format(arena, "%s%s%s%s%s", text, *text ? " or " : "", parts[k].before,
                             ug_number_text(arena, parts[k].limit), parts[k].after);
    if (budget->is_own_test)
        return "the program's own test";
    if (!*text) {
        const struct ug_errors *port = &output->paths[UG_PATH_GPU];
        text = port->present && !ug_is_float(port->type) ? "exact" : "what rounding explains";
    }
    if (budget->method > 0)
        text = ug_format(arena, "%s, method %s", text, ug_number_text(arena, budget->method));
    if (budget->outliers > 0)
        text = ug_format(arena, "%s, %s%% may be over", text,
                         ug_number_text(arena, 100 * budget->outliers));
    return text;
}

const char *ug_output_text(struct ug_arena *arena, const struct ug_output *output)
{
    const struct ug_errors *port = &output->paths[UG_PATH_GPU];
    const char *size = ug_count_text(arena, output->count), *part = "";
    for (size_t k = 0; output->shape.count > 1 && k < output->shape.count; k++)
        size = ug_format(arena, "%s%s%zu", k ? size : "", k ? " x " : "", output->shape.items[k]);
    if (port->histogram.count && port->compared < output->count)
        part = ug_format(arena, " (%s compared)", ug_count_text(arena, port->compared));
    const char *used = ug_used_text(arena, output);
    return ug_format(arena, "%s: %s %s%s, budget: %s%s", output->name, size,
                     port->present ? ug_types[port->type].name : "elements", part,
                     ug_budget_text(arena, output),
                     used ? ug_format(arena, " (%s used)", used) : "");
}

const char *ug_finding_label(struct ug_arena *arena, const struct ug_finding *finding,
                             bool is_warning)
{
    enum ug_verdict verdict = ug_cause_verdict(finding->cause);
    if (finding->cause == UG_CAUSE_REGRESSION)
        return "regression";
    if (finding->cause == UG_CAUSE_MIN_COVERAGE)
        return "too little coverage";
    const char *kind = is_warning || verdict == UG_PASS ? "warning" : ug_verdict_name(verdict);
    const char *size = finding->size ? ug_format(arena, ", %s size", finding->size) : "";
    return ug_format(arena, "%s (%s%s)", finding->allowed ? "allowed" : kind,
                     ug_cause_name(finding->cause), size);
}

const char *ug_title_text(struct ug_arena *arena, const struct ug_result *result)
{
    const char *title = result->name;
    if (result->variant)
        title = ug_format(arena, "%s [%s]", title, result->variant);
    return result->run ? ug_format(arena, "%s (%s)", title, result->run) : title;
}

const char *ug_verdict_text(struct ug_arena *arena, const struct ug_result *result)
{
    enum ug_cause cause = ug_result_cause(result);
    const char *verdict = ug_verdict_name(result->verdict);
    if (result->from_dumps && result->verdict != UG_ERROR)
        return result->verdict == UG_PASS ? "within budget" : "over budget";
    return cause ? ug_format(arena, "%s (%s)", verdict, ug_cause_name(cause)) : verdict;
}

const char *ug_gate_text(struct ug_arena *arena, const struct ug_result *result)
{
    if (result->expect && !ug_result_as_expected(result))
        return ug_result_is_mishap(result)
                   ? "which no `expect` accepts"
                   : ug_format(arena, "but %s was expected", result->expect);
    UG_EACH (finding, result->regressions)
        if (finding->cause != UG_CAUSE_MIN_COVERAGE)
            return "worse than the baseline";
    if (result->regressions.count)
        return "with too little coverage";
    return result->expect ? "as expected" : NULL;
}

const char *ug_standing_text(struct ug_arena *arena, const struct ug_result *result)
{
    const char *verdict = ug_verdict_text(arena, result), *gate = ug_gate_text(arena, result);
    return gate ? ug_format(arena, "%s, %s", verdict, gate) : verdict;
}

const char *ug_reason_text(const struct ug_result *result)
{
    if (result->reason)
        return result->reason;
    return result->findings.count ? result->findings.items[0].message : "";
}

const char *ug_reason_sentence(struct ug_arena *arena, const struct ug_result *result)
{
    const char *reason = ug_reason_text(result);
    if (!*reason || (result->findings.count && strstr(reason, result->findings.items[0].message)))
        return "";
    char *sentence = ug_format(arena, "%s%s", reason, reason[strlen(reason) - 1] == '.' ? "" : ".");
    /* Any other first word may be a name from the user's code. */
    if (!strncmp(sentence, "the ", 4))
        sentence[0] = 'T';
    return sentence;
}

const char *ug_device_text(const struct ug_result *result)
{
    if (!result->device || result->from_dumps || result->verdict == UG_ERROR)
        return NULL;
    if (!strcmp(result->device, "emulated"))
        return "emulated (no GPU ran)";
    return result->device_name ? result->device_name : result->device;
}

const char *ug_path_text(const struct ug_result *result, enum ug_path path)
{
    if (result->from_dumps)
        return "got";
    if (path != UG_PATH_GPU)
        return path == UG_PATH_CPU ? "original, CPU" : "port in double";
    return result->device && !strcmp(result->device, "gpu") ? "port, GPU" : "port, emulated";
}

const char *ug_file_from_here(struct ug_arena *arena, const struct ug_result *result,
                              const char *file)
{
    char here[PATH_MAX];
    if (file[0] != '/' && result->root)
        file = ug_format(arena, "%s/%s", result->root, file);
    file = ug_canonical_path(arena, file);
    size_t length = getcwd(here, sizeof here) ? strlen(here) : 0;
    return length && !strncmp(file, here, length) && file[length] == '/' ? file + length + 1 : file;
}

const char *ug_source_at(const struct ug_result *result, struct ug_place place)
{
    const struct ug_source_lines *lists[] = {&result->source, &result->unvisited_source};
    for (size_t k = 0; place.file && k < UG_COUNT(lists); k++)
        UG_EACH (line, *lists[k])
            if (ug_same_place(line->place, place))
                return line->text;
    return NULL;
}

const struct ug_output *ug_worst_output(const struct ug_result *result)
{
    const struct ug_output *worst = NULL;
    UG_EACH (output, result->outputs) {
        const struct ug_errors *port = &output->paths[UG_PATH_GPU];
        if (port->present && (!worst || port->budget_used > worst->paths[UG_PATH_GPU].budget_used))
            worst = output;
    }
    return worst;
}

const char *ug_used_text(struct ug_arena *arena, const struct ug_output *output)
{
    const struct ug_budget *budget = &output->budget;
    double used = output->paths[UG_PATH_GPU].budget_used;
    bool stated = budget->ulp > 0 || budget->rel > 0 || budget->abs > 0 || budget->norm > 0;
    return stated && used > 0 && used <= 1 ? ug_format(arena, "%.0f%%", ceil(100 * used)) : NULL;
}

const char *ug_summary_text(struct ug_arena *arena, const struct ug_results *results)
{
    size_t counts[UG_VERDICT_COUNT] = {0}, expected[UG_VERDICT_COUNT] = {0}, failed = 0;
    UG_EACH (result, *results) {
        counts[result->verdict]++;
        expected[result->verdict] += result->verdict != UG_PASS && ug_result_as_expected(result);
        failed += ug_result_status(result) != 0;
    }
    if (results->count == 1 && results->items->from_dumps)
        return ug_verdict_text(arena, results->items);
    const char *text =
        ug_format(arena, "%zu case%s", results->count, results->count == 1 ? "" : "s");
    const char *separator = ":";
    for (enum ug_verdict verdict = 0; verdict < UG_VERDICT_COUNT; verdict++) {
        if (!counts[verdict])
            continue;
        text = ug_format(arena, "%s%s %zu %s", text, separator, counts[verdict],
                         ug_verdict_name(verdict));
        if (expected[verdict])
            text = ug_format(arena, "%s (%zu expected)", text, expected[verdict]);
        separator = ",";
    }
    return failed ? ug_format(arena, "%s. %zu failed.", text, failed)
                  : ug_format(arena, "%s. None failed.", text);
}

static const char *whereabouts(struct ug_arena *arena, const struct ug_result *result)
{
    const char *device = ug_device_text(result);
    if (!device)
        return "without a verdict";
    if (strcmp(result->device, "emulated") != 0)
        return ug_format(arena, "on %s", device);
    return result->why_emulated ? ug_format(arena, "emulated (%s)", result->why_emulated)
                                : "emulated";
}

struct ug_strings ug_summary_notes(struct ug_arena *arena, const struct ug_results *results)
{
    struct ug_strings notes = {0}, places = {0};
    size_t *counts = UG_NEW(arena, size_t, results->count);
    bool any_ran = false, any_gpu = false;
    UG_EACH (result, *results) {
        if (result->from_dumps)
            continue;
        const char *place = whereabouts(arena, result);
        size_t k = 0;
        while (k < places.count && strcmp(places.items[k], place) != 0)
            k++;
        if (!counts[k]++)
            UG_PUSH(arena, places, place);
        any_ran |= ug_device_text(result) != NULL;
        any_gpu |= result->device && !strcmp(result->device, "gpu");
    }
    for (size_t k = 0; k < places.count; k++)
        places.items[k] = ug_format(arena, "%zu case%s %s", counts[k], counts[k] == 1 ? "" : "s",
                                    places.items[k]);
    if (any_ran)
        UG_PUSH(arena, notes,
                ug_format(arena, "device: %s%s", any_gpu ? "" : "emulated (no GPU ran): ",
                          UG_JOINED(arena, places, "; ")));
    UG_EACH (warning, results->warnings)
        UG_PUSH(arena, notes, ug_format(arena, "warning: %s", *warning));
    return notes;
}

const char *ug_pairing_text(const char *pairing)
{
    return !pairing                       ? NULL
           : !strcmp(pairing, "original") ? "what the original prints or writes"
           : !strcmp(pairing, "own-test") ? "the program's own CPU version"
                                          : "itself, in MPFR";
}
