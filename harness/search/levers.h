/* harness/search/levers.h: sets the elements of input buffers by moving the draws that they are
 * made of, whatever expression stands around those. */
#pragma once
#include "harness/search/lab.h"

/* One draw. Each array has a value of the buffer's for each element. */
struct ug_lever {
    const struct ug_drawn *drawn;
    double *at_low, *at_high; /* with the draw at each of its ends; NAN if that cannot be loaded */
    double *target;           /* NAN where none is set */
    bool *is_held;            /* something counts on the element as it now is */
};

struct ug_levers {
    struct ug_lab *lab;
    const struct ug_specimen *specimen;
    struct ug_lever *items;
    size_t count, capacity;
};

struct ug_levers ug_levers_open(struct ug_arena *arena, struct ug_lab *lab,
                                const struct ug_specimen *specimen);
/* The one that moves this element of a buffer furthest, or NULL. `value` tells its fields apart. */
struct ug_lever *ug_lever_for(const struct ug_levers *levers, size_t buffer, size_t i,
                              double value);
/* The specimen's point with every target met, as nearly as can be. It clears targets and holds. */
struct ug_point ug_pull_levers(struct ug_arena *arena, const struct ug_levers *levers);
