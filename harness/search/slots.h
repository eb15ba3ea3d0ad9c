/* harness/search/slots.h: the draws that most likely make one element of an output. It is a guess,
 * which only steers: what comes of it is always run. */
#pragma once
#include "harness/case/steering.h"

/* Element j of `slots` has this many, from j times as many on: its own, or a row. 0 for a buffer
 * that all share. */
static inline size_t ug_slot_size(const struct ug_drawn *drawn, size_t slots)
{
    if (!slots || drawn->count < slots)
        return 0;
    return drawn->count % slots == 0 || drawn->count < 2 * slots ? drawn->count / slots : 0;
}
