/* reference/guest/surroundings.h: gives each run of a program the same clock and random numbers,
 * and keeps what it does to files in a folder of its own. This is done by standing in for libc. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

struct ug_surroundings {
    const char *overlay; /* an empty folder of this run's */
    uint64_t seed;
    unsigned pace; /* 1, or more for a clock that starts the same and runs so much faster */
    /* Does not return; `what` completes "the program ...". It is called outside. */
    void (*refuse)(const char *what);
};

/* Until this, every call is libc's own. The struct and its path are copied. */
void ug_surround(const struct ug_surroundings *surroundings);

/* So is every call of a thread between these two, which nest. A thread that is started there, such
 * as a driver's, starts one step outside. */
void ug_step_outside(void);
void ug_step_inside(void);

/* Whether the program has named any. */
bool ug_files_were_used(void);

/* Whoever knows it to be so may set this. It is cleared before the program starts a thread. */
extern _Atomic bool ug_threads_are_ours;

/* The time of an event on the device, in nanoseconds. Each is later than the last; outside too. */
uint64_t ug_clock_event(void);
