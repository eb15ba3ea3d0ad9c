/* reports/omissions.h: coverage in words, for every format. */
#pragma once
#include "base/result.h"

/* Lines that follow each other unvisited, or one direction of a line that was visited. */
struct ug_omission {
    enum ug_side side;
    struct ug_place place;
    int last_line;
    const char *what; /* "never run", "condition 2 never false" */
};

struct ug_omissions {
    struct ug_omission *items;
    size_t count, capacity;
};

/* The port's first, and each side's by file and line. */
struct ug_omissions ug_omissions_of(struct ug_arena *arena, const struct ug_result *result);
/* "port.cu:12-14". */
const char *ug_omission_place_text(struct ug_arena *arena, const struct ug_omission *omission);
/* Without its indentation; "" if it was not stored. */
const char *ug_omission_source(const struct ug_result *result, const struct ug_omission *omission);

const char *ug_side_name(enum ug_side side);
bool ug_has_coverage(const struct ug_result *result);
/* Rounded down, so that only all is "100%". */
const char *ug_percent_text(struct ug_arena *arena, struct ug_visited visited);
/* "12 of 14 lines, 5 of 6 branch directions", and why that may not be all; NULL if not measured. */
const char *ug_coverage_text(struct ug_arena *arena, const struct ug_coverage *coverage);
/* Of both sides: "2 lines and 1 branch direction"; NULL if there are none. */
const char *ug_unvisited_text(struct ug_arena *arena, const struct ug_result *result);
/* ug_reason_sentence, and then what a pass has left out. */
const char *ug_reason_with_omissions(struct ug_arena *arena, const struct ug_result *result);
