/* The ways in which the port can differ from the original. None shows on the case's own input. */
#pragma once

enum slip {
    FAITHFUL,
    GRID_ROUNDED_DOWN,
    DIVIDES_BY_ZERO,
    NESTED_RARE_BRANCH,
    THRESHOLD_INCLUDED,
    MAXIMUM_STARTS_AT_ZERO,
    RARE_INTEGER,
    ORIGINAL_OVERRUNS,
    ORIGINAL_IS_SINGULAR,
    GRID_MAY_BE_EMPTY,
    GUARD_MISSING,
    RARE_SUM,
    CANCELS,
};
