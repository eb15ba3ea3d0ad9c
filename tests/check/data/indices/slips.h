/* Each slip has a kernel of its own, which the host chooses, so that no change to a kernel can lead
 * to the faithful version of it. `steps` is the number of a matrix's columns. */
#pragma once
#include "../scenarios.h"

enum slip {
    ROW_STRIDE,
    LATE_LOOP,
    SHORT_LOOP,
    SHUFFLE_DISTANCE,
    MIRRORED_STORE,
    SHARED_INDEX,
    HELPER,
    TRANSPOSED,
    TRANSPOSED_TILE,
    MACRO,
    SWAPPED_ARGUMENTS,
    ROUNDED_GRID,
    SHARED_GRID,
    TIGHT_GUARD,
    ONE_SIDED_CLIP,
    NO_FLOOR,
    BINS,
    FAINT_TERM,
    SCRAMBLED,
};
