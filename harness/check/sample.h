/* harness/check/sample.h: a few blocks of a launch that is too large to emulate whole. */
#pragma once
#include "harness/check/inquiry.h"

struct ug_sample {
    /* NULL unless the blocks are independent, so that what they write is what the whole launch
     * would. `written[k]` has one byte an element. */
    struct ug_trial *checked, *exact;
    const uint8_t **written;
    size_t elements;
};

/* Runs a seeded sample of blocks, the first and last included, adds the faults that it finds, and
 * remarks on what it covered. */
bool ug_sample_blocks(struct ug_inquiry *inquiry, struct ug_sample *sample);
