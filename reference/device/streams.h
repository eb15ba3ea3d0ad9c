/* reference/device/streams.h: which work is known to be done before which.
 *
 * The device does all work at once, which is one of its legal timings. Streams are clocks that say
 * what a program may count on all the same. */
#pragma once
#include <stdint.h>

#include "base/arena.h"

/* Work on it is done when the call returns. Whatever the host has waited for precedes all later
 * work. */
enum { UG_HOST_STREAM };

/* For each stream, how much of its work lies before this moment. */
struct ug_moment {
    uint64_t *items;
    size_t count, capacity;
};

/* Zero-initialise to start. Streams are numbered by the caller, from 1. */
struct ug_streams {
    struct ug_arena arena;
    UG_LIST(struct ug_moment) clocks;
};

/* Counts one piece of work. */
void ug_stream_issue(struct ug_streams *streams, uint32_t stream);
/* The end of the stream's work so far. */
struct ug_moment ug_stream_record(struct ug_streams *streams, uint32_t stream);
void ug_stream_wait(struct ug_streams *streams, uint32_t stream, struct ug_moment moment);
/* Whether the stream's next work starts after that moment. */
bool ug_stream_follows(struct ug_streams *streams, uint32_t stream, struct ug_moment moment);
