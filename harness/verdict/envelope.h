/* harness/verdict/envelope.h: how far rounding, and the order of atomics, can move each element. */
#pragma once
#include "harness/verdict/comparison.h"

/* The runs that an envelope gains, in this order. */
enum ug_growth { UG_ORDERS, UG_DIRECTED, UG_DIRECTED_ORDERS, UG_NOISE, UG_MORE_NOISE };

struct ug_reach {
    double *radius; /* the furthest that any run lay from the centre; NULL if none left it */
    double widest;
    bool pooled; /* the widest radius holds for every element */
    bool moved_by_order;
    struct ug_errors errors; /* the worst over the runs, under `full_envelope` */
};

struct ug_envelope {
    const struct ug_comparison *sides; /* the side's exact run is the centre */
    const struct ug_trial *checked;
    enum ug_growth next;
    struct ug_reach *outputs;
    bool order_breaks_budget; /* the order alone moved an output by more than its budget */
};

/* The worst element's error, over repeats and orders of atomics. */
struct ug_spread {
    double least_ulp, most_ulp;
};

/* Of the side's checked run, and of `more` outputs unless they are NULL. */
const struct ug_envelope *ug_envelope(const struct ug_grounds *given, struct ug_ruling *ruling,
                                      enum ug_side side, const struct ug_array *more);

/* These two are false while the envelope has to grow. They have then asked for its next runs, or
 * replaced it by one that has them and made that the ruling's progress. The rule must return. */

/* Whether it has all the runs up to `last`. */
bool ug_envelope_has(const struct ug_grounds *given, struct ug_ruling *ruling,
                     const struct ug_envelope **envelope, enum ug_growth last);
/* Finds the elements that no run explains. It grows only while there are some. */
bool ug_find_outside(const struct ug_grounds *given, struct ug_ruling *ruling,
                     const struct ug_envelope **envelope, const struct ug_array *outputs,
                     struct ug_gap *outside);

/* By the runs made so far. */
bool ug_is_outside(const struct ug_envelope *envelope, size_t k, const struct ug_array *got,
                   size_t i);
double ug_envelope_radius(const struct ug_envelope *envelope, size_t k, size_t i);

/* Takes one more run into each output's spread. */
void ug_widen_spread(struct ug_ruling *ruling, const struct ug_array *outputs);
