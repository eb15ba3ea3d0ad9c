/* reference/exec/collector.h: frees the wide values that no tag names. The machines that share a
 * pool all stop for that, and the last to stop collects for all. */
#pragma once
#include <pthread.h>

#include "reference/exec/machine.h"

struct ug_collector {
    UG_LIST(struct ug_machine *) machines; /* the lead, then its workers */
    pthread_mutex_t lock;
    pthread_cond_t collected;
    _Atomic size_t running; /* workers: while any runs, the lead does not */
    size_t waiting;
    uint64_t collections;
    atomic_bool is_due;
    bool is_exhausted;
    void (*mark_others)(struct ug_entry_pool *pool); /* tags outside the machines; may be NULL */
};

/* Joins the lead's collector, or if `lead` is NULL starts one. */
void ug_join_collector(struct ug_machine *m, struct ug_machine *lead);
/* Counts workers that start, or with a negative number that end. */
void ug_count_running(struct ug_collector *collector, int change);
void ug_collect(struct ug_machine *m);

/* Call where every live tag is in a register or in memory, before making new ones. */
static inline void ug_make_room(struct ug_machine *m)
{
    if (ug_pool_is_short(&m->numbers->pool) || m->collector->is_due)
        ug_collect(m);
}
