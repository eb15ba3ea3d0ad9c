/* reference/trace/reads.h: says which elements of an input one side reads and the other does not.
 */
#pragma once
#include "base/job.h"

struct ug_elements_read {
    const uint8_t *marks;
    size_t extent; /* none is read from here on */
};

/* "reads a[32]; the original reads a[33]". The two must differ. */
const char *ug_compare_reads(struct ug_arena *arena, const struct ug_buffer *buffer,
                             struct ug_elements_read port, struct ug_elements_read original);
