/* reference/observe/clock.h: for each thread of a launch, a time before which its accesses are
 * known.
 *
 * A clock is a binary trie over thread numbers whose nodes never change, so clocks share all that
 * they have in common, and joining two costs what they differ by. A node's time holds for every
 * thread below it, so a warp or a block is one entry. */
#pragma once
#include "reference/events/now.h"

/* 0 knows nothing. Any other is counted: it is changed and let go only through these functions. */
typedef uint32_t ug_clock;

/* Zero-initialise, and set the first two. */
struct ug_clocks {
    const struct ug_now *now;
    unsigned depth; /* bits in a thread's number; at least 5 */
    struct ug_clock_node *nodes;
    uint32_t count, capacity, spare;
};

uint32_t ug_clock_time(const struct ug_clocks *clocks, ug_clock clock, uint32_t thread);
void ug_clock_set(struct ug_clocks *clocks, ug_clock *clock, ug_clock to);
void ug_clock_join(struct ug_clocks *clocks, ug_clock *into, ug_clock other);
/* Of the 2^`bits` threads from `first`, which are a warp or a block, those whose lane is in `mask`.
 */
void ug_clock_raise(struct ug_clocks *clocks, ug_clock *clock, uint32_t first, unsigned bits,
                    uint32_t mask, uint32_t time);
/* Ends every clock at once. */
void ug_clocks_free(struct ug_clocks *clocks);
