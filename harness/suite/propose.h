/* harness/suite/propose.h: a budget that rounding alone will not exceed. */
#pragma once
#include "base/result.h"

struct ug_proposal {
    const char *key; /* "ulp", "norm" or "abs"; NULL for integers that are exact */
    double limit;    /* the worst times the margin, rounded up */
    double worst;
    bool from_envelope; /* every run had one; otherwise only what was measured counts */
    bool hopeless;      /* no budget would keep a digit */
    bool from_search;
};

/* From the output of this name in each of the results. ULPs are chosen unless values near zero
 * make them a far looser bound than the norm. A search shrinks the scale as it likes, so after
 * one an absolute bound takes the norm's place. */
struct ug_proposal ug_propose(const struct ug_results *results, const char *name, double margin);
