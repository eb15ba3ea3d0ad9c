/* harness/case/steering.h: values in place of a fill's draws, and the range that each may take. */
#pragma once
#include "base/job.h"

/* For one draw of one fill. */
struct ug_pins {
    const char *name; /* "u", or "bodies.x" */
    size_t number;    /* of the draw in its expression, from 0 */
    size_t count;
    double *values; /* NAN where the element keeps its draw */
};

/* A case that is steered has inputs of its own, so neither `small` nor `golden` applies to it. */
struct ug_steering {
    struct ug_pins *items;
    size_t count, capacity;
};

/* The same pins again after `every` elements, and so on through the first few thousand. */
struct ug_steering ug_repeat_pins(struct ug_arena *arena, const struct ug_steering *steering,
                                  size_t every);

/* What a draw gave in a steered case. All is NAN for an element whose fill did not reach it. */
struct ug_drawn {
    const char *name;
    size_t number, count;
    size_t buffer, field;
    enum ug_type
        type; /* UG_INT64 for randint; otherwise the float type that its ends are held to */
    double *values;
    double *low, *high;         /* both may be drawn */
    const struct ug_pins *pins; /* may be NULL */
    double stated[2];           /* the ends of the latest element, as its expression gave them */
};

/* The draws of one fill. The caller sets all but `all`'s items. */
struct ug_helm {
    struct ug_arena *arena;
    const struct ug_steering *steering;
    struct ug_drawn model;
    struct ug_drawns *all;
};

struct ug_drawns {
    struct ug_drawn **items;
    size_t count, capacity;
};

/* NULL if there are none. */
struct ug_pins *ug_pins_for(const struct ug_steering *steering, const char *name, size_t number);

struct ug_drawn *ug_drawn_open(const struct ug_helm *helm, size_t number, bool is_whole);
/* Notes element i, whose support is [a, b) or (b, a], and gives its value: its pin, moved into the
 * support if need be, or else `natural`. */
double ug_steer(struct ug_drawn *drawn, size_t i, double a, double b, double natural);

/* The value of the draw's type that lies `steps` from the nearest one. */
double ug_drawn_step(const struct ug_drawn *drawn, double value, int steps);
