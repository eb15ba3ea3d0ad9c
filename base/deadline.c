#include "base/deadline.h"

#include <time.h>

double ug_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

bool ug_deadline_passed(struct ug_deadline deadline)
{
    return (deadline.cancel && atomic_load(deadline.cancel)) ||
           (deadline.at > 0 && ug_now() > deadline.at);
}
