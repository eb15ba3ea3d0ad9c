/* The program's clocks. Each stands still until it is first read, and then moves only when it is
 * read or slept on. So a seed that is taken from one is the same at any pace, and the same in a
 * port and its original, however they use the others. */
#include "reference/guest/clock.h"

#include <sched.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <threads.h>
#include <unistd.h>

#include "reference/guest/interpose.h"

#define SECOND INT64_C(1000000000)
#define NEW_YEAR_2024 (1704067200 * SECOND)
/* Longer spans count as this one, so that no sum overflows. */
#define FOREVER (INT64_MAX / 2)

enum {
    /* Over 10 ms, which is the unit of times(). No digit is 0, as programs seed from the last. */
    STEP = 11273491,
    FRACTION = 123456789,
};

enum dial { CALENDAR, WHOLE_SECONDS, UPTIME, PROCESSOR, EVENTS, DIALS };

static const struct {
    int64_t start;
    bool is_paced, runs_in_sleep;
} dials[DIALS] = {
    [CALENDAR] = {NEW_YEAR_2024 + FRACTION, .is_paced = true, .runs_in_sleep = true},
    [WHOLE_SECONDS] = {NEW_YEAR_2024, .runs_in_sleep = true},
    [UPTIME] = {1000 * SECOND + FRACTION, .is_paced = true, .runs_in_sleep = true},
    [PROCESSOR] = {FRACTION, .is_paced = true},
    [EVENTS] = {FRACTION, .is_paced = true, .runs_in_sleep = true},
};

/* How far each dial's next reading is from its start; 0 until it has been read. */
static _Atomic int64_t elapsed[DIALS];

static int64_t bounded(__int128 span)
{
    return span < 0 ? 0 : span > FOREVER ? FOREVER : (int64_t)span;
}

static int64_t nanoseconds_of(const struct timespec *time)
{
    return bounded((__int128)time->tv_sec * SECOND + time->tv_nsec);
}

static struct timespec timespec_of(int64_t nanoseconds)
{
    return (struct timespec){nanoseconds / SECOND, nanoseconds % SECOND};
}

static struct timeval timeval_of(int64_t nanoseconds)
{
    return (struct timeval){nanoseconds / SECOND, nanoseconds % SECOND / 1000};
}

/* Returns what the dial showed before. */
static int64_t advance(enum dial dial, int64_t span)
{
    __int128 paced = (__int128)span * (dials[dial].is_paced ? ug_surroundings()->pace : 1);
    int64_t before = elapsed[dial];
    while (!atomic_compare_exchange_weak(&elapsed[dial], &before, bounded(before + paced)))
        continue;
    return dials[dial].start + before;
}

static int64_t read_dial(enum dial dial)
{
    return advance(dial, STEP);
}

static enum dial dial_of(clockid_t clock)
{
    switch (clock) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_REALTIME_ALARM:
    case CLOCK_TAI:
        return CALENDAR;
    case CLOCK_PROCESS_CPUTIME_ID:
    case CLOCK_THREAD_CPUTIME_ID:
        return PROCESSOR;
    default: /* the clock of a given process or thread has a negative number */
        return clock < 0 ? PROCESSOR : UPTIME;
    }
}

uint64_t ug_clock_event(void)
{
    return read_dial(EVENTS);
}

static int get_clock(clockid_t clock, struct timespec *time)
{
    int status = UG_LIBC(clock_gettime)(clock, time);
    if (status == 0 && ug_surrounded())
        *time = timespec_of(read_dial(dial_of(clock)));
    return status;
}
UG_STANDS_FOR(get_clock, clock_gettime);

static int get_timespec(struct timespec *time, int base)
{
    return base == TIME_UTC && get_clock(CLOCK_REALTIME, time) == 0 ? base : 0;
}
UG_STANDS_FOR(get_timespec, timespec_get);

static int get_time_of_day(struct timeval *time, void *zone)
{
    int status = UG_NEXT(get_time_of_day, gettimeofday)(time, zone);
    if (status == 0 && time && ug_surrounded())
        *time = timeval_of(read_dial(CALENDAR));
    return status;
}
UG_STANDS_FOR(get_time_of_day, gettimeofday);

static int get_milliseconds(struct timeb *time)
{
    struct timespec now;
    get_clock(CLOCK_REALTIME, &now);
    *time = (struct timeb){.time = now.tv_sec, .millitm = now.tv_nsec / 1000000};
    return 0;
}
UG_STANDS_FOR(get_milliseconds, ftime);

static time_t get_seconds(time_t *copy)
{
    time_t now = ug_surrounded() ? read_dial(WHOLE_SECONDS) / SECOND : UG_LIBC(time)(NULL);
    if (copy)
        *copy = now;
    return now;
}
UG_STANDS_FOR(get_seconds, time);

static clock_t get_processor_time(void)
{
    return ug_surrounded() ? read_dial(PROCESSOR) / (SECOND / CLOCKS_PER_SEC) : UG_LIBC(clock)();
}
UG_STANDS_FOR(get_processor_time, clock);

static clock_t get_ticks(struct tms *used)
{
    if (!ug_surrounded())
        return UG_LIBC(times)(used);
    int64_t tick = SECOND / sysconf(_SC_CLK_TCK);
    if (used)
        *used = (struct tms){.tms_utime = read_dial(PROCESSOR) / tick};
    return read_dial(UPTIME) / tick;
}
UG_STANDS_FOR(get_ticks, times);

static int get_usage(int who, struct rusage *usage)
{
    int status = UG_LIBC(getrusage)(who, usage);
    if (status == 0 && who != RUSAGE_CHILDREN && ug_surrounded())
        *usage = (struct rusage){.ru_utime = timeval_of(read_dial(PROCESSOR)), .ru_maxrss = 65536};
    return status;
}
UG_STANDS_FOR(get_usage, getrusage);

static int64_t span_until(clockid_t clock, const struct timespec *deadline)
{
    enum dial dial = dial_of(clock);
    /* Counted from the last reading, which the deadline was worked out from. */
    int64_t last = bounded((__int128)elapsed[dial] - (int64_t)STEP * ug_surroundings()->pace);
    return bounded(nanoseconds_of(deadline) - (dials[dial].start + last));
}

struct timespec ug_real_deadline(clockid_t clock, const struct timespec *deadline)
{
    if (deadline->tv_nsec < 0 || deadline->tv_nsec >= SECOND)
        return *deadline; /* for libc to refuse */
    struct timespec now;
    UG_LIBC(clock_gettime)(CLOCK_MONOTONIC, &now);
    return timespec_of(nanoseconds_of(&now) + span_until(clock, deadline));
}

static void let_pass(int64_t span)
{
    for (enum dial dial = 0; dial < DIALS; dial++)
        if (dials[dial].runs_in_sleep && elapsed[dial])
            advance(dial, span);
}

void ug_clock_reach(clockid_t clock, const struct timespec *deadline)
{
    let_pass(span_until(clock, deadline));
}

clockid_t ug_clock_of(const struct timespec *deadline)
{
    return nanoseconds_of(deadline) > NEW_YEAR_2024 / 2 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
}

/* Only the first thread's sleeps return at once. Another that sleeps is likely to be a watchdog,
 * which would end the program, or to report progress, which it would do without pause. */
static int sleep_on(clockid_t clock, int flags, const struct timespec *time, struct timespec *left)
{
    if (!ug_surrounded() || !time || time->tv_sec < 0 || time->tv_nsec < 0 ||
        time->tv_nsec >= SECOND)
        return UG_LIBC(clock_nanosleep)(clock, flags, time, left);
    int64_t span = flags & TIMER_ABSTIME ? span_until(clock, time) : nanoseconds_of(time);
    struct timespec real = timespec_of(span);
    int error = ug_thread_lineage() ? UG_LIBC(clock_nanosleep)(CLOCK_MONOTONIC, 0, &real, left)
                                    : sched_yield();
    if (!error)
        let_pass(span);
    return error;
}
UG_STANDS_FOR(sleep_on, clock_nanosleep);

static int sleep_for(const struct timespec *span, struct timespec *left)
{
    int error = sleep_on(CLOCK_REALTIME, 0, span, left);
    return error ? ug_fail_with(error) : 0;
}
UG_STANDS_FOR(sleep_for, nanosleep);

static int sleep_thread(const struct timespec *span, struct timespec *left)
{
    int error = sleep_on(CLOCK_REALTIME, 0, span, left);
    return error == EINTR ? -1 : error ? -2 : 0;
}
UG_STANDS_FOR(sleep_thread, thrd_sleep);

static int sleep_microseconds(useconds_t count)
{
    struct timespec span = timespec_of(count * INT64_C(1000));
    return sleep_for(&span, NULL);
}
UG_STANDS_FOR(sleep_microseconds, usleep);

static unsigned sleep_seconds(unsigned count)
{
    struct timespec span = {.tv_sec = count};
    return sleep_for(&span, &span) ? span.tv_sec : 0;
}
UG_STANDS_FOR(sleep_seconds, sleep);
