#include "reports/omissions.h"

#include "reports/words.h"

struct omission_finder {
    struct ug_arena *arena;
    struct ug_omissions omissions;
    enum ug_side side;
    const char *file, *never;
};

static struct ug_omission *add_omission(struct omission_finder *finder, int line, const char *what)
{
    return UG_PUSH(finder->arena, finder->omissions,
                   (struct ug_omission){finder->side, {finder->file, line}, line, what});
}

/* The directions from `first` to `end` are those of one branch. */
static void add_branch(struct omission_finder *finder, const struct ug_waypoint *first,
                       const struct ug_waypoint *end, bool is_alone)
{
    struct ug_arena *arena = finder->arena;
    struct ug_strings missed = {0};
    for (const struct ug_waypoint *direction = first; direction < end; direction++)
        if (!direction->is_visited)
            UG_ADD(arena, &missed, direction->outcome);
    if (!missed.count)
        return;
    const char *what = UG_JOINED(arena, missed, ", ");
    if (missed.count == (size_t)(end - first))
        what = "reached";
    else if (ug_listed(what, "first second"))
        what = "both ways";
    add_omission(finder, first->line,
                 is_alone
                     ? ug_format(arena, "%s %s", finder->never, what)
                     : ug_format(arena, "condition %d %s %s", first->branch, finder->never, what));
}

static void add_branches(struct omission_finder *finder, const struct ug_waypoint *first,
                         const struct ug_waypoint *end)
{
    for (const struct ug_waypoint *at = first; at < end;) {
        const struct ug_waypoint *start = at;
        while (at < end && at->branch == start->branch)
            at++;
        add_branch(finder, start, at, start == first && at == end && start->branch == 1);
    }
}

static void add_file(struct omission_finder *finder, const struct ug_covered_file *file)
{
    const struct ug_waypoint *directions = file->directions.items;
    size_t next = 0;
    struct ug_omission *open = NULL;
    finder->file = file->path;
    UG_EACH (line, file->lines) {
        while (next < file->directions.count && directions[next].line < line->line)
            next++;
        size_t first = next;
        while (next < file->directions.count && directions[next].line == line->line)
            next++;
        if (line->is_visited && first < next)
            add_branches(finder, directions + first, directions + next);
        if (line->is_visited)
            open = NULL;
        else if (open)
            open->last_line = line->line;
        else
            open =
                add_omission(finder, line->line, ug_format(finder->arena, "%s run", finder->never));
    }
}

struct ug_omissions ug_omissions_of(struct ug_arena *arena, const struct ug_result *result)
{
    struct omission_finder finder = {arena};
    for (; finder.side < UG_SIDE_COUNT; finder.side++) {
        finder.never = result->coverage[finder.side].partial ? "not seen" : "never";
        UG_EACH (file, result->coverage[finder.side].files)
            add_file(&finder, file);
    }
    return finder.omissions;
}

const char *ug_omission_place_text(struct ug_arena *arena, const struct ug_omission *omission)
{
    const char *first = ug_place_text(arena, omission->place);
    return omission->last_line > omission->place.line
               ? ug_format(arena, "%s-%d", first, omission->last_line)
               : first;
}

const char *ug_omission_source(const struct ug_result *result, const struct ug_omission *omission)
{
    const char *text = ug_source_at(result, omission->place);
    return text ? text + strspn(text, " \t") : "";
}

const char *ug_side_name(enum ug_side side)
{
    return side == UG_PORT ? "port" : "original";
}

bool ug_has_coverage(const struct ug_result *result)
{
    return result->coverage[UG_PORT].files.count || result->coverage[UG_ORIGINAL].files.count;
}

const char *ug_percent_text(struct ug_arena *arena, struct ug_visited visited)
{
    return ug_format(arena, "%zu%%", visited.total ? 100 * visited.count / visited.total : 100);
}

static const char *counted(struct ug_arena *arena, size_t count, const char *noun)
{
    return ug_format(arena, "%s %s%s", ug_count_text(arena, count), noun, count == 1 ? "" : "s");
}

const char *ug_coverage_text(struct ug_arena *arena, const struct ug_coverage *coverage)
{
    struct ug_coverage_totals totals = ug_coverage_totals(coverage);
    if (!coverage->files.count)
        return NULL;
    const char *text = ug_format(arena, "%s of %s", ug_count_text(arena, totals.lines.count),
                                 counted(arena, totals.lines.total, "line"));
    if (totals.directions.total)
        text = ug_format(arena, "%s, %s of %s", text, ug_count_text(arena, totals.directions.count),
                         counted(arena, totals.directions.total, "branch direction"));
    bool is_all = totals.lines.count == totals.lines.total &&
                  totals.directions.count == totals.directions.total;
    return coverage->partial && !is_all
               ? ug_format(arena, "at least %s (%s)", text, coverage->partial)
               : text;
}

const char *ug_unvisited_text(struct ug_arena *arena, const struct ug_result *result)
{
    size_t lines = 0, directions = 0;
    for (int side = 0; side < UG_SIDE_COUNT; side++) {
        struct ug_coverage_totals totals = ug_coverage_totals(&result->coverage[side]);
        lines += totals.lines.total - totals.lines.count;
        directions += totals.directions.total - totals.directions.count;
    }
    if (!lines && !directions)
        return NULL;
    return ug_format(arena, "%s%s%s", lines ? counted(arena, lines, "line") : "",
                     lines && directions ? " and " : "",
                     directions ? counted(arena, directions, "branch direction") : "");
}

const char *ug_reason_with_omissions(struct ug_arena *arena, const struct ug_result *result)
{
    const char *reason = ug_reason_sentence(arena, result);
    const char *unvisited = ug_unvisited_text(arena, result);
    if (!unvisited || result->verdict != UG_PASS)
        return reason;
    return ug_format(arena, "%s%sThat leaves out %s that no run %s.", reason, *reason ? " " : "",
                     unvisited,
                     result->coverage[UG_PORT].partial ? "was seen to visit" : "visited");
}
