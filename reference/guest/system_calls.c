/* syscall(), for the calls that programs and libstdc++ make by number. */
#include <linux/futex.h>
#include <stdarg.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "reference/guest/clock.h"
#include "reference/guest/interpose.h"

enum { MOST_ARGUMENTS = 6 };

/* This is how futures and C++20's semaphores wait. */
static long wait_on_futex(void *const arguments[MOST_ARGUMENTS])
{
    int operation = (intptr_t)arguments[1];
    clockid_t clock = operation & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    struct timespec real = ug_real_deadline(clock, arguments[3]);
    long result = UG_LIBC(syscall)(SYS_futex, arguments[0], operation & ~FUTEX_CLOCK_REALTIME,
                                   arguments[2], &real, arguments[4], arguments[5]);
    if (result == -1 && errno == ETIMEDOUT)
        ug_clock_reach(clock, arguments[3]);
    return result;
}

__attribute__((no_sanitize_address)) static long call_by_number(long number, ...)
{
    /* As libc does, take six whatever was passed. */
    void *a[MOST_ARGUMENTS];
    va_list list;
    va_start(list, number);
    for (int k = 0; k < MOST_ARGUMENTS; k++)
        a[k] = va_arg(list, void *);
    va_end(list);

    switch (ug_surrounded() ? number : -1) {
    case SYS_futex:
        if (((intptr_t)a[1] & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET && a[3])
            return wait_on_futex(a);
        break;
    case SYS_clock_gettime:
        return clock_gettime((intptr_t)a[0], a[1]);
    case SYS_getrandom:
        return getrandom(a[0], (size_t)a[1], (uintptr_t)a[2]);
    case SYS_getpid:
        return getpid();
    default:
        break;
    }
    return UG_LIBC(syscall)(number, a[0], a[1], a[2], a[3], a[4], a[5]);
}
UG_STANDS_FOR(call_by_number, syscall);
