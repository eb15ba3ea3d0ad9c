#include "reference/exec/collector.h"

#include "reference/exec/storage.h"
#include "reference/number/literals.h"

void ug_join_collector(struct ug_machine *m, struct ug_machine *lead)
{
    m->collector = lead ? lead->collector : UG_NEW(&m->arena, struct ug_collector, 1);
    if (!lead)
        *m->collector = (struct ug_collector){.lock = PTHREAD_MUTEX_INITIALIZER,
                                              .collected = PTHREAD_COND_INITIALIZER};
    UG_PUSH(&(lead ? lead : m)->arena, m->collector->machines, m);
}

static void mark_storage(struct ug_machine *m, struct ug_storage *storage)
{
    if (storage->tags)
        ug_pool_mark(m->numbers->pool.lead, storage->tags, (storage->size + 3) / 4);
}

static void mark_threads(struct ug_machine *m)
{
    ug_pool_retire(&m->numbers->pool);
    ug_each_private_storage(m, mark_storage);
    UG_EACH (each, m->frames.all) {
        const struct ug_registers *file = &(*each)->file;
        for (size_t reg = (*each)->lanes ? (*each)->function->laid_out.values.count : 0; reg--;)
            if (file->tagged[reg])
                ug_pool_mark(m->numbers->pool.lead, &file->tags[reg * file->width], file->width);
    }
}

/* Called with the lock held. */
static void collect_if_all_wait(struct ug_collector *collector)
{
    if (!collector->waiting || collector->waiting < collector->running)
        return;
    struct ug_machine *lead = collector->machines.items[0];
    ug_pool_begin_marking(&lead->numbers->pool);
    ug_literals_mark(lead->numbers);
    UG_EACH (storage, lead->heap->allocations)
        mark_storage(lead, storage);
    UG_EACH (each, collector->machines)
        mark_threads(*each);
    if (collector->mark_others)
        collector->mark_others(&lead->numbers->pool);
    collector->is_exhausted = !ug_pool_end_marking(
        &lead->numbers->pool, collector->running ? collector->machines.count - 1 : 0);
    collector->is_due = false;
    collector->waiting = 0;
    collector->collections++;
    pthread_cond_broadcast(&collector->collected);
}

void ug_count_running(struct ug_collector *collector, int change)
{
    pthread_mutex_lock(&collector->lock);
    collector->running += change;
    collect_if_all_wait(collector);
    pthread_mutex_unlock(&collector->lock);
}

void ug_collect(struct ug_machine *m)
{
    struct ug_collector *collector = m->collector;
    pthread_mutex_lock(&collector->lock);
    while (!collector->is_exhausted &&
           (collector->is_due || !ug_pool_take_share(&m->numbers->pool))) {
        uint64_t collections = collector->collections;
        collector->is_due = true;
        collector->waiting++;
        collect_if_all_wait(collector);
        while (collections == collector->collections)
            pthread_cond_wait(&collector->collected, &collector->lock);
    }
    if (collector->is_exhausted)
        ug_out_of_memory(&m->now);
    pthread_mutex_unlock(&collector->lock);
}
