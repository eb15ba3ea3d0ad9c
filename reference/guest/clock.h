/* reference/guest/clock.h: the program's clocks, for those who wait by them. */
#pragma once
#include <time.h>

/* The time on the real CLOCK_MONOTONIC that is as far off as `deadline` is on the program's. */
struct timespec ug_real_deadline(clockid_t clock, const struct timespec *deadline);
/* After a wait has timed out: the program's clock is no longer before the deadline. */
void ug_clock_reach(clockid_t clock, const struct timespec *deadline);
/* CLOCK_REALTIME or CLOCK_MONOTONIC, whichever a deadline was worked out from. */
clockid_t ug_clock_of(const struct timespec *deadline);
