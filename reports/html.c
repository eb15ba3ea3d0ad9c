/* reports/html.c: one page that needs no network and no other file. */
#include <math.h>

#include "reports/assets.h"
#include "reports/escape.h"
#include "reports/html_coverage.h"
#include "reports/omissions.h"
#include "reports/svg.h"
#include "reports/words.h"
#include "reports/writers.h"

#define HTML(out, ...) ug_print(out, UG_AS_XML, __VA_ARGS__)

/* These keep a case under 2 MB: an output's charts take at most about 100 KB. */
enum { CHARTED_OUTPUTS = 12, LISTED_OUTPUTS = 400, LISTED_FINDINGS = 40 };

struct html_page {
    FILE *out;
    struct ug_arena arena;
    const struct ug_result *result;
    size_t number; /* of the case, for links */
};

static const char *alignment(const struct ug_table *table, size_t column)
{
    return column < 64 && table->numeric >> column & 1 ? "number" : "";
}

static void open_table(FILE *out, const struct ug_table *table, const char *classes)
{
    HTML(out, "<div class=\"scroll\"><table class=\"%s\"><thead><tr>", classes);
    for (size_t k = 0; k < table->columns; k++)
        HTML(out, "<th class=\"%s\">%s</th>", alignment(table, k), table->cells.items[k]);
    fputs("</tr></thead><tbody>\n", out);
}

static void write_table(FILE *out, const struct ug_table *table, const char *classes)
{
    if (table->cells.count <= table->columns)
        return;
    open_table(out, table, classes);
    for (size_t row = table->columns; row < table->cells.count; row += table->columns) {
        fputs("<tr>", out);
        for (size_t k = 0; k < table->columns; k++)
            HTML(out, "<td class=\"%s\">%s</td>", alignment(table, k), table->cells.items[row + k]);
        fputs("</tr>\n", out);
    }
    fputs("</tbody></table></div>\n", out);
}

static void write_filters(FILE *out, const struct ug_results *results)
{
    size_t counts[UG_VERDICT_COUNT] = {0};
    UG_EACH (result, *results)
        counts[result->verdict]++;
    fputs("<div class=\"filters\">\n"
          "<input id=\"search\" type=\"search\" placeholder=\"Filter by name, cause, file or tag\""
          " aria-label=\"Filter\">\n"
          "<label><input id=\"failures\" type=\"checkbox\"> failures only</label>\n",
          out);
    for (enum ug_verdict verdict = 0; verdict < UG_VERDICT_COUNT; verdict++) {
        const char *name = ug_verdict_name(verdict);
        if (counts[verdict])
            HTML(out,
                 "<label><input type=\"checkbox\" name=\"verdict\" value=\"%s\" checked> "
                 "<span class=\"badge %s\">%zu %s</span></label>\n",
                 name, name, counts[verdict], name);
    }
    fputs("</div>\n", out);
}

static void write_overview(struct html_page *page, const struct ug_results *results)
{
    FILE *out = page->out;
    struct ug_table table = ug_overview_table(&page->arena, results);
    write_filters(out, results);
    open_table(out, &table, "overview");
    for (size_t row = 0; row < results->count; row++) {
        const struct ug_result *result = &results->items[row];
        const char **cells = table.cells.items + (row + 1) * table.columns;
        const char *verdict = ug_verdict_name(result->verdict);
        HTML(out, "<tr data-verdict=\"%s\" data-status=\"%d\" data-tags=\"", verdict,
             ug_result_status(result));
        UG_EACH (tag, result->tags)
            HTML(out, "%s ", *tag);
        HTML(out, "\"><td class=\"%s\">%s</td><td><a href=\"#case-%zu\">%s</a></td>",
             ug_result_status(result) ? "failed" : "", cells[0], row + 1, cells[1]);
        HTML(out, "<td><span class=\"badge %s\">%s</span></td>", verdict, cells[2]);
        for (size_t k = 3; k < table.columns; k++)
            HTML(out, "<td class=\"%s\">%s</td>", alignment(&table, k), cells[k]);
        fputs("</tr>\n", out);
    }
    fputs("</tbody></table></div>\n", out);
}

static void write_place(struct html_page *page, struct ug_place place)
{
    if (place.file)
        HTML(page->out, " <code class=\"place\">%s</code>", ug_place_text(&page->arena, place));
}

static void write_finding(struct html_page *page, const struct ug_finding *finding, bool is_warning)
{
    FILE *out = page->out;
    enum ug_verdict verdict = ug_cause_verdict(finding->cause);
    bool mild = is_warning || finding->allowed || verdict == UG_PASS;
    HTML(out, "<div class=\"finding %s\"><p><b>%s</b>", mild ? "warning" : ug_verdict_name(verdict),
         ug_finding_label(&page->arena, finding, is_warning));
    write_place(page, finding->place);
    HTML(out, " <span class=\"aside\">%s</span></p>\n", ug_cause_meaning(finding->cause));
    HTML(out, strchr(finding->message, '\n') ? "<pre>%s</pre>\n<dl>" : "<p>%s</p>\n<dl>",
         finding->message);
    UG_EACH (note, finding->notes) {
        HTML(out, "<dt>%s</dt><dd>%s", note->label, note->text);
        write_place(page, note->place);
        fputs("</dd>\n", out);
    }
    if (finding->allowed)
        HTML(out, "<dt>allowed</dt><dd>%s</dd>\n", finding->allowed);
    if (finding->hint)
        HTML(out, "<dt>hint</dt><dd>%s</dd>\n", finding->hint);
    fputs("</dl></div>\n", out);
}

static void write_findings(struct html_page *page, const struct ug_findings *list,
                           bool are_warnings)
{
    for (size_t k = 0; k < UG_MIN(list->count, (size_t)LISTED_FINDINGS); k++)
        write_finding(page, &list->items[k], are_warnings);
    if (list->count > LISTED_FINDINGS)
        HTML(page->out, "<p class=\"aside\">The JSON result has %zu more.</p>\n",
             list->count - LISTED_FINDINGS);
}

/* The cause of the first finding at `place`, or the label of a note there if `noted`. */
static const char *mark_at(const struct ug_findings *list, struct ug_place place, bool noted)
{
    UG_EACH (finding, *list) {
        if (!noted && ug_same_place(finding->place, place))
            return ug_cause_name(finding->cause);
        UG_EACH (note, finding->notes)
            if (noted && ug_same_place(note->place, place))
                return note->label ? note->label : "";
    }
    return NULL;
}

static void write_source_line(struct html_page *page, const struct ug_source_line *line,
                              bool after_gap)
{
    const char *blame = mark_at(&page->result->findings, line->place, false), *mark = blame;
    if (!mark)
        mark = mark_at(&page->result->findings, line->place, true);
    if (!mark)
        mark = mark_at(&page->result->warnings, line->place, false);
    HTML(page->out, "<tr class=\"%s%s\"><th>%d</th><td>%s</td><td class=\"mark\">%s</td></tr>\n",
         blame  ? "blamed"
         : mark ? "involved"
                : "",
         after_gap ? " gap" : "", line->place.line, line->text, mark);
}

/* The lines of one file, from `line` on. */
static void write_listing(struct html_page *page, const struct ug_source_line *line)
{
    const struct ug_source_line *first = line;
    const struct ug_source_line *end = page->result->source.items + page->result->source.count;
    HTML(page->out, "<div class=\"scroll listing\"><table><caption>%s</caption>\n",
         line->place.file);
    for (; line < end && !strcmp(line->place.file, first->place.file); line++)
        write_source_line(page, line, line > first && line[-1].place.line + 1 != line->place.line);
    fputs("</table></div>\n", page->out);
}

/* The file that is blamed first comes first. */
static void write_source(struct html_page *page)
{
    const struct ug_result *result = page->result;
    const char *blamed = result->findings.count ? result->findings.items[0].place.file : NULL;
    for (int rest = 0; rest < 2; rest++) {
        UG_EACH (line, result->source) {
            const char *file = line->place.file;
            bool starts = line == result->source.items || strcmp(line[-1].place.file, file) != 0;
            if (starts && rest != (blamed && !strcmp(file, blamed)))
                write_listing(page, line);
        }
    }
}

static void write_charts(struct html_page *page, const struct ug_output *output)
{
    FILE *out = page->out;
    fputs(
        "<div class=\"charts\">\n<figure><figcaption><b>How large the errors are.</b> Elements by "
        "error, on a log scale. Red is over budget.</figcaption>\n",
        out);
    ug_svg_histograms(out, page->result, output);
    fputs("</figure>\n<figure><figcaption><b>Where they are.</b> The worst error, in ULPs, in each "
          "part of the output.</figcaption>\n",
          out);
    ug_svg_map(out, output);
    fputs("</figure>\n", out);
    if (output->ladder.count > 1) {
        fputs("<figure><figcaption><b>What more precision does.</b> Relative error falls away if "
              "it is "
              "rounding, and stays if it is a logic bug.</figcaption>\n",
              out);
        ug_svg_ladder(out, output);
        fputs("</figure>\n", out);
    }
    fputs("</div>\n", out);
}

static void write_accuracy(struct html_page *page, const struct ug_errors *port)
{
    const char *count = ug_count_text(&page->arena, port->compared);
    if (port->over_budget)
        HTML(page->out, "<p>%s of %s values are over budget.",
             ug_count_text(&page->arena, port->over_budget), count);
    else
        HTML(page->out, "<p>All %s values are within budget.", count);
    if (port->max_ulp == 0)
        fputs(" Each is exact.", page->out);
    else if (port->max_norm > 0 && port->max_norm < 0.001 && port->max_rel > 100 * port->max_norm)
        HTML(page->out,
             " None is off by more than %s of the largest; the errors of many ULPs are in values "
             "near zero.",
             ug_number_text(&page->arena, port->max_norm));
    else if (ug_is_float(port->type) && port->max_rel > 0 && port->max_rel < 0.1)
        HTML(page->out, " The worst is right to about %.0f of the %.0f digits that a %s holds.",
             fmin(floor(-log10(port->max_rel)), floor(ug_types[port->type].precision * log10(2))),
             floor(ug_types[port->type].precision * log10(2)), ug_types[port->type].name);
    else if (port->max_norm > 0 && isfinite(port->max_norm))
        HTML(page->out, " The largest error is %s%% of the largest value.",
             ug_number_text(&page->arena, 100 * port->max_norm));
    fputs("</p>\n", page->out);
}

static void write_output(struct html_page *page, const struct ug_output *output, bool charted)
{
    const struct ug_errors *port = &output->paths[UG_PATH_GPU];
    struct ug_table paths = ug_paths_table(&page->arena, page->result, output);
    struct ug_table worst = ug_worst_table(&page->arena, output);
    if (paths.cells.count == paths.columns)
        return;
    HTML(page->out, "<h3>Output %s</h3>\n", ug_output_text(&page->arena, output));
    if (port->histogram.count)
        write_accuracy(page, port);
    write_table(page->out, &paths, "paths");
    if (output->worst.input)
        HTML(page->out, "<p>The worst input that the search found: %s.</p>\n", output->worst.input);
    if (!charted || !port->histogram.count)
        return;
    write_charts(page, output);
    if (port->worst.count)
        fputs("<h4>The worst elements</h4>\n", page->out);
    write_table(page->out, &worst, "worst");
}

/* Those over budget come first, so that they get the charts. */
static void write_outputs(struct html_page *page)
{
    size_t written = 0;
    for (int within = 0; within < 2; within++)
        UG_EACH (output, page->result->outputs)
            if (within == !output->paths[UG_PATH_GPU].over_budget && written++ < LISTED_OUTPUTS)
                write_output(page, output, written <= CHARTED_OUTPUTS);
    if (written > LISTED_OUTPUTS)
        HTML(page->out, "<p class=\"aside\">The JSON result has %zu more outputs.</p>\n",
             written - LISTED_OUTPUTS);
}

static void write_case(struct html_page *page, bool open)
{
    FILE *out = page->out;
    const struct ug_result *result = page->result;
    HTML(out, "<details class=\"case\" id=\"case-%zu\"%s><summary><h2>%s</h2> ", page->number,
         open ? " open" : "", ug_title_text(&page->arena, result));
    HTML(out, "<span class=\"badge %s\">%s</span></summary>\n", ug_verdict_name(result->verdict),
         ug_standing_text(&page->arena, result));
    HTML(out, "<p class=\"reason\">%s%s%s</p>\n",
         result->from_dumps ? "" : ug_verdict_meaning(result->verdict),
         result->from_dumps ? "" : " ", ug_reason_with_omissions(&page->arena, result));
    write_findings(page, &result->findings, false);
    write_findings(page, &result->regressions, false);
    write_findings(page, &result->warnings, true);
    write_source(page);
    write_outputs(page);
    ug_html_coverage(out, &page->arena, result);
    fputs("<h3>This run</h3>\n", out);
    UG_EACH (remark, result->remarks)
        HTML(out, "<p>%s</p>\n", *remark);
    struct ug_table facts = ug_facts_table(&page->arena, result);
    fputs("<dl class=\"facts\">\n", out);
    for (size_t k = 0; k < facts.cells.count; k += 2)
        HTML(out, "<dt>%s</dt><dd><code>%s</code></dd>\n", facts.cells.items[k],
             facts.cells.items[k + 1]);
    fputs("</dl></details>\n", out);
}

void ug_html_write(FILE *out, const struct ug_results *results)
{
    struct html_page page = {out};
    const char *summary = ug_summary_text(&page.arena, results);
    fputs(UG_HTML_HEAD, out);
    HTML(out, "<title>ulpgate: %s</title>\n", summary);
    fputs("<style>\n" UG_HTML_STYLE "</style>\n</head>\n<body>\n", out);
    HTML(out, "<header><h1>ulpgate report</h1><p class=\"%s\">%s</p></header>\n",
         ug_results_status(results) ? "failed" : "", summary);
    struct ug_strings notes = ug_summary_notes(&page.arena, results);
    UG_EACH (note, notes)
        HTML(out, "<p>%s</p>\n", *note);
    fputs(UG_HTML_GUIDE, out);
    if (results->count > 1)
        write_overview(&page, results);
    struct ug_table runs = ug_runs_table(&page.arena, results);
    if (runs.cells.count)
        fputs("<h2>Side by side</h2>\n", out);
    write_table(out, &runs, "runs");
    UG_EACH (result, *results) {
        ug_arena_free(&page.arena);
        page.result = result;
        page.number++;
        write_case(&page, results->count <= 2 || ug_result_status(result));
    }
    fputs("<footer>ulpgate " UG_VERSION "</footer>\n<script>\n" UG_HTML_SCRIPT
          "</script>\n</body>\n</html>\n",
          out);
    ug_arena_free(&page.arena);
}
