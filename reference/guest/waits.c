/* Waits that end at a deadline. The program works that out from its own clock, and the kernel goes
 * by the real one. */
#include <pthread.h>
#include <semaphore.h>
#include <threads.h>

#include "reference/guest/clock.h"
#include "reference/guest/interpose.h"

/* Defines libc's two forms of a wait: `clocked` is told the clock, and `timed` is not. Both take
 * `parameters` first, which are `arguments` by name. */
#define LIST(...) __VA_ARGS__
#define WAIT(timed, clocked, parameters, arguments)                                                \
    static int on_##clocked(LIST parameters, clockid_t clock, const struct timespec *deadline)     \
    {                                                                                              \
        if (!ug_surrounded() || !deadline)                                                         \
            return UG_LIBC(clocked)(LIST arguments, clock, deadline);                              \
        struct timespec real = ug_real_deadline(clock, deadline);                                  \
        return waited(UG_LIBC(clocked)(LIST arguments, CLOCK_MONOTONIC, &real), clock, deadline);  \
    }                                                                                              \
    static int on_##timed(LIST parameters, const struct timespec *deadline)                        \
    {                                                                                              \
        if (!ug_surrounded() || !deadline)                                                         \
            return UG_LIBC(timed)(LIST arguments, deadline);                                       \
        return on_##clocked(LIST arguments, ug_clock_of(deadline), deadline);                      \
    }                                                                                              \
    UG_STANDS_FOR(on_##clocked, clocked);                                                          \
    UG_STANDS_FOR(on_##timed, timed)

static int waited(int result, clockid_t clock, const struct timespec *deadline)
{
    if ((result == -1 ? errno : result) == ETIMEDOUT)
        ug_clock_reach(clock, deadline);
    return result;
}

// clang-format off
WAIT(pthread_cond_timedwait, pthread_cond_clockwait,
     (pthread_cond_t *condition, pthread_mutex_t *mutex), (condition, mutex));
WAIT(pthread_mutex_timedlock, pthread_mutex_clocklock, (pthread_mutex_t *mutex), (mutex));
WAIT(pthread_rwlock_timedrdlock, pthread_rwlock_clockrdlock, (pthread_rwlock_t *lock), (lock));
WAIT(pthread_rwlock_timedwrlock, pthread_rwlock_clockwrlock, (pthread_rwlock_t *lock), (lock));
WAIT(pthread_timedjoin_np, pthread_clockjoin_np, (pthread_t thread, void **value), (thread, value));
WAIT(sem_timedwait, sem_clockwait, (sem_t *semaphore), (semaphore));
// clang-format on

static int c11_status(int error)
{
    return error == ETIMEDOUT ? thrd_timedout : error ? thrd_error : thrd_success;
}

/* In glibc, C11's types are those of POSIX under other names. */
static int wait_for_c11_condition(void *condition, void *mutex, const struct timespec *deadline)
{
    return c11_status(on_pthread_cond_timedwait(condition, mutex, deadline));
}
UG_STANDS_FOR(wait_for_c11_condition, cnd_timedwait);

static int wait_for_c11_mutex(void *mutex, const struct timespec *deadline)
{
    return c11_status(on_pthread_mutex_timedlock(mutex, deadline));
}
UG_STANDS_FOR(wait_for_c11_mutex, mtx_timedlock);
