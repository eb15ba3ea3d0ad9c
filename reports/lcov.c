/* reports/lcov.c: a tracefile of lcov, for all sides of all cases. Every count is 0 or 1. */
#include "reports/words.h"
#include "reports/writers.h"

static bool was_run(const struct ug_covered_file *file, size_t *next, int line)
{
    while (*next + 1 < file->lines.count && file->lines.items[*next].line < line)
        ++*next;
    return !file->lines.count || file->lines.items[*next].is_visited;
}

static void write_file(FILE *out, const struct ug_covered_file *file)
{
    struct ug_coverage_totals totals =
        ug_coverage_totals(&(struct ug_coverage){.files = {(struct ug_covered_file *)file, 1}});
    size_t next = 0, number = 0;
    fprintf(out, "SF:%s\n", file->path);
    UG_EACH (direction, file->directions) {
        bool is_first = direction == file->directions.items ||
                        direction[-1].line != direction->line ||
                        direction[-1].branch != direction->branch;
        number = is_first ? 0 : number + 1;
        fprintf(out, "BRDA:%d,%d,%zu,%s\n", direction->line, direction->branch - 1, number,
                direction->is_visited                   ? "1"
                : was_run(file, &next, direction->line) ? "0"
                                                        : "-");
    }
    fprintf(out, "BRF:%zu\nBRH:%zu\n", totals.directions.total, totals.directions.count);
    UG_EACH (line, file->lines)
        fprintf(out, "DA:%d,%d\n", line->line, line->is_visited);
    fprintf(out, "LF:%zu\nLH:%zu\nend_of_record\n", totals.lines.total, totals.lines.count);
}

/* The format has no way to quote a line break. */
static const char *path_text(struct ug_arena *arena, const char *path)
{
    char *text = ug_strdup(arena, path);
    for (char *at = text; (at = strpbrk(at, "\r\n"));)
        *at = '?';
    return text;
}

void ug_lcov_write(FILE *out, const struct ug_results *results)
{
    struct ug_arena arena = {0};
    struct ug_coverage all = {0};
    UG_EACH (result, *results)
        for (int side = 0; side < UG_SIDE_COUNT; side++)
            UG_EACH (file, result->coverage[side].files) {
                struct ug_covered_file named = *file;
                named.path = path_text(&arena, ug_file_from_here(&arena, result, file->path));
                ug_coverage_merge(
                    &arena, &all,
                    &(struct ug_coverage){{&named, 1}, result->coverage[side].partial});
            }
    /* The test's name is the only place to say that a 0 may be for want of a whole run. */
    UG_EACH (file, all.files) {
        fputs(all.partial ? "TN:ulpgate_partial\n" : "TN:ulpgate\n", out);
        write_file(out, file);
    }
    ug_arena_free(&arena);
}
