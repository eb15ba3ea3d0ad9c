/* harness/search/shrink.h: the smallest sizes and the fewest changed elements that show a thing. */
#pragma once
#include "harness/search/screen.h"

struct ug_shrinking {
    struct ug_lab *lab;
    /* Whether the point still shows it. If so, it says where, or leaves the spot's count 0. */
    bool (*shows)(void *context, const struct ug_point *point, struct ug_spot *spot);
    void *context;
    double work; /* that it may take */
};

/* `start` shows it at `spot`. The result has the case's own seed if it can, and only pins that the
 * case takes as they stand. */
struct ug_point ug_shrink(struct ug_arena *arena, const struct ug_shrinking *task,
                          const struct ug_point *start, struct ug_spot spot);
