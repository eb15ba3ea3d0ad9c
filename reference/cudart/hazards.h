/* reference/cudart/hazards.h: races between streams, and between a stream and the host. Only a
 * checked run looks for them. */
#pragma once
#include "reference/cudart/order.h"

/* One piece of a stream's work, or what the host is doing. */
struct ug_deed {
    const struct ug_cuda_stream *stream; /* NULL for the host */
    const char *what;                    /* "cudaMemcpyAsync", or the kernel's name */
    uint32_t site;                       /* of the call that issued it */
    bool is_staged;  /* cudaMemcpy from pageable memory, which may return before it is done */
    uint64_t number; /* in its stream */
    struct ug_moment known; /* the work that precedes it */
};

/* Before any launch. */
void ug_open_hazards(void);

/* Enqueues it. The present call is what issues it. */
struct ug_deed ug_issue(const struct ug_cuda_stream *stream, const char *what);
struct ug_deed ug_host_deed(const char *what);

/* The next launch is this deed, which must last until it ends. */
void ug_watch_launch(struct ug_deed *deed);
/* Any other deed uses these bytes, which lie within the area, at this line. */
void ug_note_use(struct ug_deed *deed, uint32_t site, const struct ug_area *area, uint64_t offset,
                 uint64_t size, bool writes);
