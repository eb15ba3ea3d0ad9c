/* harness/cli/progress.h: says on stderr what long work is doing. A terminal gets one line that is
 * redrawn, and a log a new line now and then. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

/* Zero-initialise to start. */
struct ug_progress {
    double due;
    bool drawn;
};

void ug_progress_show(struct ug_progress *progress, size_t done, size_t total, const char *name,
                      const char *activity, double seconds);
/* Call before printing anything else. */
void ug_progress_clear(struct ug_progress *progress);
