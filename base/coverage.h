/* base/coverage.h: which lines and branch directions of one side's source were visited. Copies of a
 * line, by template or inlining, count as one, which is visited if any of them is. */
#pragma once
#include "base/finding.h"

/* A line that has code, or one direction of a branch on it. */
struct ug_waypoint {
    int line;
    int branch;          /* which of the line's, from 1; 0 for the line itself */
    const char *outcome; /* of a branch: "true", "false", "case 3", "default"; or, where the
                            compiler may have exchanged the first two, "first" and "second" */
    bool is_visited;
};

/* In the order of line, branch and outcome. */
struct ug_waypoints {
    struct ug_waypoint *items;
    size_t count, capacity;
};

struct ug_covered_file {
    const char *path; /* as in findings */
    struct ug_waypoints lines, directions;
};

/* All zeros where nothing was measured. */
struct ug_coverage {
    UG_LIST(struct ug_covered_file) files; /* in the order of their paths */
    /* Why a run may not have got to code that its input leads to: "a fault ended the run". What is
     * not visited is then only not known to be. NULL if every run was whole. */
    const char *partial;
};

struct ug_visited {
    size_t count, total;
};

struct ug_coverage_totals {
    struct ug_visited lines, directions;
};

/* These copy what they keep, and allocate nothing for a point that is already there. */
void ug_coverage_add(struct ug_arena *arena, struct ug_coverage *coverage, const char *path,
                     struct ug_waypoint point);
/* The union. It is partial if either is. */
void ug_coverage_merge(struct ug_arena *arena, struct ug_coverage *into,
                       const struct ug_coverage *from);

struct ug_coverage_totals ug_coverage_totals(const struct ug_coverage *coverage);
