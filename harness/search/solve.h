/* harness/search/solve.h: moves the inputs that feed one comparison of a recorded run until it goes
 * another way. It works on the tape alone, so it is blind to the branches on the way there. */
#pragma once
#include "harness/search/dice.h"
#include "harness/search/levers.h"
#include "reference/number/fpop.h"
#include "reference/run/tape.h"

/* The value of node `left`, less that of `right` unless that is 0, less `offset`. */
struct ug_margin {
    uint32_t left, right;
    double offset;
};

struct ug_solver {
    const struct ug_tape *tape;
    const struct ug_levers *levers;
    uint32_t *places; /* one for each node of the tape; zeros between calls */
};

/* `outcome` is UG_LESS, UG_EQUAL or UG_GREATER. For the second it ends at the tie, or close to one
 * side of it. On success it sets the levers' targets, and holds every input that it counted on. */
bool ug_solve(const struct ug_solver *solver, struct ug_dice *dice, struct ug_margin margin,
              int outcome);
