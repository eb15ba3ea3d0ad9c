/* harness/suite/propose.h: a budget that rounding alone will not exceed. */
#pragma once
#include "base/result.h"

struct ug_proposal {
    const char *key; /* "ulp" or "norm"; NULL for integers that are exact */
    double limit;    /* the worst times the margin, rounded up */
    double worst;
    bool from_envelope; /* every run had one; otherwise only what was measured counts */
    bool hopeless;      /* no budget would keep a digit */
};

/* From the output of this name in each of the results. ULPs are chosen unless values near zero
 * make them a far looser bound than the norm. */
struct ug_proposal ug_propose(const struct ug_results *results, const char *name, double margin);
