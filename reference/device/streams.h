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
/* The same as a record, but valid only until the next call. */
struct ug_moment ug_stream_now(struct ug_streams *streams, uint32_t stream);
/* Moves `moment` up to the later of the two. */
void ug_moment_join(struct ug_streams *streams, struct ug_moment *moment, struct ug_moment other);
/* Whether the stream's next work starts after that moment. */
bool ug_stream_follows(struct ug_streams *streams, uint32_t stream, struct ug_moment moment);

static inline uint64_t ug_work_before(struct ug_moment moment, uint32_t stream)
{
    return stream < moment.count ? moment.items[stream] : 0;
}
