/* harness/search/climb.h: climbs towards the inputs on which the port rounds worst. */
#pragma once
#include "harness/search/hunt.h"

/* One measure of one output's error, and the input that has made it largest. */
struct ug_peak {
    size_t output;
    enum { UG_IN_BUDGETS, UG_IN_ULPS, UG_ABSOLUTE } measure;
    double height;
    struct ug_point point; /* where the height is above 0 */
    struct ug_spot spot;
    /* The draws of the elements that erred most: each row has a height, and then those. */
    UG_LIST(double *) elite;
};

/* The state of ug_climbing. */
struct ug_climb {
    bool every_measure; /* the caller's: whatever the present budget is */
    UG_LIST(struct ug_peak) peaks;
    struct ug_point base;
    bool on_gpu; /* since the port has instructions that the executor only approximates */
    size_t turn;
};

extern const struct ug_strategy ug_climbing;

/* A smaller input that is about as bad. */
struct ug_point ug_shrink_peak(struct ug_hunt *hunt, const struct ug_climb *climb,
                               const struct ug_peak *peak);
