#include "reference/guest/roots.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>

#include "reference/guest/shadow.h"
#include "reference/guest/surroundings.h"

struct thread {
    pthread_t id;
    const char *top;
    const char *_Atomic stopped_at;
    const struct ug_hook_thread *slots;
    struct thread *next;
};

static struct thread *threads;
static __thread struct thread own __attribute__((tls_model("initial-exec")));
static pthread_key_t at_end;
static atomic_bool is_marking;

static int stop_signal(void)
{
    return SIGRTMAX - 3;
}

/* The kernel has put the thread's registers on its stack, above this frame. */
static void stand_still(UG_UNUSED int signal)
{
    int code = errno;
    own.stopped_at = __builtin_frame_address(0);
    while (is_marking)
        sched_yield();
    own.stopped_at = NULL;
    errno = code;
}

static void forget(void *ended)
{
    ug_lock_guest();
    struct thread **link = &threads;
    while (*link != ended)
        link = &(*link)->next;
    *link = (*link)->next;
    ug_guest_thread.is_known = false;
    ug_unlock_guest();
}

static void prepare(void)
{
    pthread_key_create(&at_end, forget);
    sigaction(stop_signal(), &(struct sigaction){.sa_handler = stand_still, .sa_flags = SA_RESTART},
              NULL);
}

void ug_know_thread(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_bool is_second;
    /* libc starts some by itself, as for a timer. */
    if (atomic_exchange(&is_second, true))
        ug_threads_are_ours = false;
    ug_guest_thread.is_known = true;
    if (!ug_guest.is_wide)
        return;
    pthread_once(&once, prepare);
    pthread_attr_t attributes;
    void *bottom = NULL;
    size_t size = 0;
    ug_step_outside();
    pthread_getattr_np(pthread_self(), &attributes);
    ug_step_inside();
    pthread_attr_getstack(&attributes, &bottom, &size);
    pthread_attr_destroy(&attributes);
    own = (struct thread){pthread_self(), (char *)bottom + size, NULL, &__ulp_thread, threads};
    threads = &own;
    pthread_setspecific(at_end, &own);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, stop_signal());
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

UG_UNSANITIZED static void mark_words(struct ug_entry_pool *pool, const void *from, const void *to)
{
    for (const ug_tag *word = from; word < (const ug_tag *)to; word++)
        ug_pool_mark_guess(pool, *word);
    pool->scanned += (const ug_tag *)to - (const ug_tag *)from;
}

/* Not inlined, so that its frame lies below the registers that its caller saved. */
__attribute__((noinline)) static void mark_threads(struct ug_entry_pool *pool)
{
    for (struct thread *thread = threads; thread; thread = thread->next) {
        while (thread != &own && !thread->stopped_at)
            sched_yield();
        mark_words(pool, thread == &own ? __builtin_frame_address(0) : thread->stopped_at,
                   thread->top);
        mark_words(pool, thread->slots, thread->slots + 1);
    }
}

void ug_mark_hosts_values(struct ug_entry_pool *pool)
{
    __builtin_unwind_init();
    ug_mark_shadow(pool);
    is_marking = true;
    for (struct thread *thread = threads; thread; thread = thread->next)
        if (thread != &own)
            pthread_kill(thread->id, stop_signal());
    mark_threads(pool);
    is_marking = false;
    for (struct thread *thread = threads; thread; thread = thread->next)
        while (thread->stopped_at)
            sched_yield();
}
