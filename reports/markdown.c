/* reports/markdown.c: GitHub's dialect. */
#include "reports/escape.h"
#include "reports/omissions.h"
#include "reports/words.h"
#include "reports/writers.h"

#define MARKDOWN(out, ...) ug_print(out, UG_AS_MARKDOWN, __VA_ARGS__)

enum { OMISSIONS_SHOWN = 20 };

static void write_table(FILE *out, const struct ug_table *table)
{
    for (size_t row = 0; row < table->cells.count; row += table->columns) {
        for (size_t k = 0; k < table->columns; k++)
            MARKDOWN(out, "| %s ", table->cells.items[row + k]);
        fputs("|\n", out);
        for (size_t k = 0; row == 0 && k < table->columns; k++)
            fputs(k < 64 && table->numeric >> k & 1 ? "| ---: " : "| --- ", out);
        if (row == 0)
            fputs("|\n", out);
    }
    fputc('\n', out);
}

/* The fence is longer than any run of backticks inside it. */
static void write_code(FILE *out, struct ug_arena *arena, const char *text)
{
    size_t length = 3;
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        length = UG_MAX(length, strspn(at, "`") + 1);
    const char *fence = memset(ug_alloc(arena, length + 1), '`', length);
    ug_print(out, UG_AS_TERMINAL, "%stext\n%s\n%s\n\n", fence, text, fence);
}

static void write_finding(FILE *out, struct ug_arena *arena, const struct ug_result *result,
                          const struct ug_finding *finding, bool is_warning)
{
    const char *line = ug_source_at(result, finding->place);
    int first_line = (int)strcspn(finding->message, "\n");
    MARKDOWN(out, "**%s**%s%s: %s\n\n", ug_finding_label(arena, finding, is_warning),
             finding->place.file ? " at " : "", ug_place_text(arena, finding->place),
             ug_strndup(arena, finding->message, first_line));
    if (finding->message[first_line])
        write_code(out, arena, finding->message + first_line + 1);
    if (line)
        write_code(out, arena, ug_format(arena, "%d | %s", finding->place.line, line));
    UG_EACH (note, finding->notes)
        MARKDOWN(out, "- %s%s%s%s%s\n", note->label, note->label && *note->label ? ": " : "",
                 note->text, note->place.file ? ", at " : "", ug_place_text(arena, note->place));
    if (finding->allowed)
        MARKDOWN(out, "- allowed: %s\n", finding->allowed);
    else if (finding->hint)
        MARKDOWN(out, "- hint: %s\n", finding->hint);
    if (finding->notes.count || finding->allowed || finding->hint)
        fputc('\n', out);
}

static void write_coverage(FILE *out, struct ug_arena *arena, const struct ug_result *result)
{
    for (enum ug_side side = 0; side < UG_SIDE_COUNT; side++)
        if (result->coverage[side].files.count)
            MARKDOWN(out, "Coverage of the %s: %s\n\n", ug_side_name(side),
                     ug_coverage_text(arena, &result->coverage[side]));
    struct ug_omissions omissions = ug_omissions_of(arena, result);
    struct ug_table table = {.columns = 4};
    UG_ADD(arena, &table.cells, "side", "where", "what", "source");
    UG_EACH (omission, omissions)
        if (omission < omissions.items + OMISSIONS_SHOWN)
            UG_ADD(arena, &table.cells, ug_side_name(omission->side),
                   ug_omission_place_text(arena, omission), omission->what,
                   ug_omission_source(result, omission));
    if (omissions.count)
        write_table(out, &table);
    if (omissions.count > OMISSIONS_SHOWN)
        MARKDOWN(out, "The JSON result has %zu more.\n\n", omissions.count - OMISSIONS_SHOWN);
}

static void write_case(FILE *out, const struct ug_result *result)
{
    struct ug_arena arena = {0};
    const char *reason = ug_reason_with_omissions(&arena, result);
    MARKDOWN(out, "### %s\n\n**%s.**%s%s\n\n", ug_title_text(&arena, result),
             ug_standing_text(&arena, result), *reason ? " " : "", reason);
    UG_EACH (finding, result->findings)
        write_finding(out, &arena, result, finding, false);
    UG_EACH (finding, result->regressions)
        write_finding(out, &arena, result, finding, false);
    UG_EACH (output, result->outputs) {
        struct ug_table paths = ug_paths_table(&arena, result, output);
        MARKDOWN(out, "Output %s\n\n", ug_output_text(&arena, output));
        if (paths.cells.count > paths.columns)
            write_table(out, &paths);
    }
    UG_EACH (finding, result->warnings)
        write_finding(out, &arena, result, finding, true);
    write_coverage(out, &arena, result);
    UG_EACH (remark, result->remarks)
        MARKDOWN(out, "Note: %s\n\n", *remark);
    if (result->command)
        write_code(out, &arena, result->command);
    ug_arena_free(&arena);
}

void ug_markdown_write(FILE *out, const struct ug_results *results)
{
    struct ug_arena arena = {0};
    MARKDOWN(out, "## ulpgate: %s\n\n", ug_summary_text(&arena, results));
    struct ug_strings notes = ug_summary_notes(&arena, results);
    UG_EACH (note, notes)
        MARKDOWN(out, "%s\n\n", *note);
    struct ug_table overview = ug_overview_table(&arena, results);
    struct ug_table runs = ug_runs_table(&arena, results);
    write_table(out, &overview);
    if (runs.cells.count) {
        fputs("### Side by side\n\n", out);
        write_table(out, &runs);
    }
    UG_EACH (result, *results)
        if (results->count == 1 || ug_result_status(result) || result->warnings.count ||
            (result->verdict == UG_PASS && result->findings.count))
            write_case(out, result);
    fputs("A ULP is the gap between two neighbouring floats; a correctly rounded result is within "
          "0.5.\n",
          out);
    ug_arena_free(&arena);
}
