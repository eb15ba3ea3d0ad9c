/* harness/search/screen.h: a cheap look at an input, for whether a whole check of it may find a
 * bug. It decides no verdict, so a mistake here costs only time, or a bug that stays unfound. */
#pragma once
#include "harness/search/lab.h"

enum ug_sign {
    UG_OUTSIDE, /* the case does not allow it, or the original faults on it */
    UG_QUIET,
    UG_HINT, /* the sides part as written but not at raised precision, as at a tie */
    UG_SUSPECT,
};

/* An element of an output, and how many that has. */
struct ug_spot {
    size_t element, count;
};

struct ug_signs {
    enum ug_sign sign;
    enum ug_cause cause; /* that it suggests */
    struct ug_spot spot;
    /* The largest difference between the sides, raised and as written, against the element's size.
     */
    double gap, jump;
    struct ug_place idle_launch; /* refused, though the outputs are right: then it is outside */
};

/* What the case's own input shows, which is known to be no bug. */
struct ug_screen {
    struct ug_run_options raised;
    uint64_t steps;
    double gap, jump; /* up to which a difference is no sign */
    double *scales;   /* by output */
    struct ug_findings originals_faults;
    double work; /* of screening that input */
};

/* False if even that cannot be screened. */
bool ug_screen_open(struct ug_lab *lab, struct ug_screen *screen);
/* Fills one of `signs` for each. */
void ug_screen_all(struct ug_lab *lab, const struct ug_screen *screen,
                   struct ug_specimen *specimens, struct ug_signs *signs, size_t count);
/* After a false alarm. */
void ug_screen_learn(struct ug_screen *screen, const struct ug_signs *signs);

/* Whether the original, exactly, gives a NaN or infinity that the port does not. It is then not
 * defined for this input, and a faithful port may differ. */
bool ug_is_singular(struct ug_lab *lab, const struct ug_point *point);
