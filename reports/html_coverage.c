#include "reports/html_coverage.h"

#include "reports/escape.h"
#include "reports/omissions.h"
#include "reports/words.h"

#define HTML(out, ...) ug_print(out, UG_AS_XML, __VA_ARGS__)

/* Lines that are shown on either side of an omission, and omissions that are listed without their
 * source. */
enum { CONTEXT = 2, LISTED_OMISSIONS = 200 };

static bool has_unvisited_code(const struct ug_covered_file *file, int number)
{
    UG_EACH (line, file->lines)
        if (line->line == number)
            return !line->is_visited;
    return false;
}

/* What the omissions that start on the line say; NULL if none is near it. */
static const char *marks_at(struct ug_arena *arena, struct ug_omissions omissions, int line)
{
    struct ug_strings marks = {0};
    bool is_near = false;
    UG_EACH (omission, omissions) {
        is_near |= line >= omission->place.line - CONTEXT && line <= omission->last_line + CONTEXT;
        if (omission->place.line == line)
            UG_ADD(arena, &marks, omission->what);
    }
    return is_near ? UG_JOINED(arena, marks, "; ") : NULL;
}

/* `omissions` are those of the file. */
static void write_listing(FILE *out, struct ug_arena *arena, const struct ug_result *result,
                          const struct ug_covered_file *file, struct ug_omissions omissions)
{
    int last = 0;
    size_t listed = 0;
    HTML(out, "<div class=\"scroll listing coverage\"><table><caption>%s, in the %s</caption>\n",
         file->path, ug_side_name(omissions.items->side));
    UG_EACH (line, result->unvisited_source) {
        int number = line->place.line;
        const char *marks =
            strcmp(line->place.file, file->path) == 0 ? marks_at(arena, omissions, number) : NULL;
        if (!marks)
            continue;
        HTML(out, "<tr class=\"%s%s\"><th>%d</th><td>%s</td><td class=\"mark\">%s</td></tr>\n",
             has_unvisited_code(file, number) ? "unvisited"
             : *marks                         ? "involved"
                                              : "",
             last && number != last + 1 ? " gap" : "", number, line->text, marks);
        last = number;
    }
    UG_EACH (omission, omissions)
        if (omission->place.line > last && listed++ < LISTED_OMISSIONS)
            HTML(out, "<tr class=\"gap\"><th>%d</th><td></td><td class=\"mark\">%s</td></tr>\n",
                 omission->place.line, omission->what);
    fputs("</table></div>\n", out);
    if (listed > LISTED_OMISSIONS)
        HTML(out, "<p class=\"aside\">The JSON result has %zu more.</p>\n",
             listed - LISTED_OMISSIONS);
}

void ug_html_coverage(FILE *out, struct ug_arena *arena, const struct ug_result *result)
{
    if (!ug_has_coverage(result))
        return;
    fputs("<h3>Coverage</h3>\n<dl>\n", out);
    for (enum ug_side side = 0; side < UG_SIDE_COUNT; side++)
        if (result->coverage[side].files.count)
            HTML(out, "<dt>%s</dt><dd>%s</dd>\n", ug_side_name(side),
                 ug_coverage_text(arena, &result->coverage[side]));
    fputs("</dl>\n", out);
    struct ug_omissions all = ug_omissions_of(arena, result);
    size_t next = 0;
    for (enum ug_side side = 0; side < UG_SIDE_COUNT; side++)
        UG_EACH (file, result->coverage[side].files) {
            size_t first = next;
            while (next < all.count && all.items[next].side == side &&
                   all.items[next].place.file == file->path)
                next++;
            if (first < next)
                write_listing(out, arena, result, file,
                              (struct ug_omissions){all.items + first, next - first});
        }
}
