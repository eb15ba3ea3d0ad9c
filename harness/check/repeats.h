/* harness/check/repeats.h: runs on the device, and what changes between them. */
#pragma once
#include "harness/check/inquiry.h"

enum { UG_VOTERS = 3 };

struct ug_repeats {
    struct ug_inquiry *inquiry;
    struct ug_envelope *envelope; /* NULL where nothing is known of rounding */
    bool may_vary;                /* by the order of atomics, within the envelope */
    int made;
    const struct ug_array *first[UG_VOTERS];
    struct ug_native *batch; /* the latest runs */
    int batch_start;
    const struct ug_array *usual; /* each element's majority among the first runs */
};

/* Makes the first runs, and sets inquiry->gpu. If the device faults, that is a finding, and
 * inquiry->gpu stays as it was. */
bool ug_start_repeats(struct ug_repeats *repeats);
/* Makes the rest of those asked for, and at least three if `suspicious` or if two differ. Sets
 * `usual`. Elements that change without cause are a finding. */
bool ug_finish_repeats(struct ug_repeats *repeats, bool suspicious);
