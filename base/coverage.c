#include "base/coverage.h"

#include <string.h>

static int compare(const struct ug_waypoint *a, const struct ug_waypoint *b)
{
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    if (a->branch != b->branch)
        return a->branch < b->branch ? -1 : 1;
    return strverscmp(a->outcome ? a->outcome : "", b->outcome ? b->outcome : "");
}

static void add_point(struct ug_arena *arena, struct ug_waypoints *list, struct ug_waypoint point)
{
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        size_t middle = (low + high) / 2;
        int order = compare(&point, &list->items[middle]);
        if (!order) {
            list->items[middle].is_visited |= point.is_visited;
            return;
        }
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    point.outcome = ug_strdup(arena, point.outcome);
    UG_PUSH(arena, *list, point);
    memmove(&list->items[low + 1], &list->items[low], (list->count - 1 - low) * sizeof point);
    list->items[low] = point;
}

static struct ug_covered_file *file_at(struct ug_arena *arena, struct ug_coverage *coverage,
                                       const char *path)
{
    size_t at = 0;
    while (at < coverage->files.count && strcmp(coverage->files.items[at].path, path) < 0)
        at++;
    if (at < coverage->files.count && strcmp(coverage->files.items[at].path, path) == 0)
        return &coverage->files.items[at];
    UG_PUSH(arena, coverage->files, (struct ug_covered_file){0});
    struct ug_covered_file *file = &coverage->files.items[at];
    memmove(file + 1, file, (coverage->files.count - 1 - at) * sizeof *file);
    *file = (struct ug_covered_file){ug_strdup(arena, path)};
    return file;
}

void ug_coverage_add(struct ug_arena *arena, struct ug_coverage *coverage, const char *path,
                     struct ug_waypoint point)
{
    struct ug_covered_file *file = file_at(arena, coverage, path);
    add_point(arena, point.branch ? &file->directions : &file->lines, point);
}

void ug_coverage_merge(struct ug_arena *arena, struct ug_coverage *into,
                       const struct ug_coverage *from)
{
    UG_EACH (source, from->files) {
        struct ug_covered_file *file = file_at(arena, into, source->path);
        UG_EACH (line, source->lines)
            add_point(arena, &file->lines, *line);
        UG_EACH (direction, source->directions)
            add_point(arena, &file->directions, *direction);
    }
    if (!into->partial)
        into->partial = ug_strdup(arena, from->partial);
}

static void count(struct ug_visited *share, struct ug_waypoints points)
{
    share->total += points.count;
    UG_EACH (point, points)
        share->count += point->is_visited;
}

struct ug_coverage_totals ug_coverage_totals(const struct ug_coverage *coverage)
{
    struct ug_coverage_totals totals = {0};
    UG_EACH (file, coverage->files) {
        count(&totals.lines, file->lines);
        count(&totals.directions, file->directions);
    }
    return totals;
}
