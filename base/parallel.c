#include "base/parallel.h"

#include <mpfr.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { MAX_THREADS = 64 };

struct queue {
    const struct ug_chore *chores;
    size_t count;
    atomic_size_t next;
};

static void drain(struct queue *queue)
{
    for (size_t i; (i = atomic_fetch_add(&queue->next, 1)) < queue->count;)
        if (queue->chores[i].work)
            queue->chores[i].work(queue->chores[i].argument);
}

static void *serve(void *queue)
{
    drain(queue);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    return NULL;
}

void ug_run_chores(const struct ug_chore *chores, size_t count, int jobs)
{
    struct queue queue = {chores, count, 0};
    int needed = 0, started = 0;
    for (size_t i = 0; i < count; i++)
        needed += chores[i].work != NULL;
    pthread_t threads[MAX_THREADS];
    while (started + 1 < needed && started + 1 < jobs && started < MAX_THREADS &&
           pthread_create(&threads[started], NULL, serve, &queue) == 0)
        started++;
    drain(&queue);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}

int ug_core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}
