/* reference/exec/crew.c: the blocks of one launch on several threads.
 *
 * Each worker is a machine of its own, with the lead's allocations and pool of wide values. That is
 * sound only for blocks that do not talk to each other, in a program known to have no race. A
 * worker that meets a fault of any kind has the run made again on one thread, so findings never
 * depend on timing. */
#include "reference/exec/crew.h"

#include <mpfr.h>

#include "reference/check/check.h"

/* Starting a thread costs about as much as this many instructions. */
enum { STEPS_WORTH_A_THREAD = 1 << 14, CLAIMS_EACH = 16 };

struct worker {
    struct ug_machine machine;
    struct ug_run run;
    struct ug_error err;
    pthread_t thread;
};

struct ug_crew {
    struct ug_machine *lead;
    UG_LIST(struct worker *) workers;
    pthread_mutex_t memory, lock;
    pthread_cond_t collected;
    uint64_t collections, next_block, claim;
    size_t working, waiting;
    atomic_bool must_collect, troubled;
};

void ug_lock_memory(const struct ug_machine *m)
{
    if (m->is_worker)
        pthread_mutex_lock(&m->crew->memory);
}

void ug_unlock_memory(const struct ug_machine *m)
{
    if (m->is_worker)
        pthread_mutex_unlock(&m->crew->memory);
}

void ug_each_machine(struct ug_machine *m, void (*visit)(struct ug_machine *))
{
    for (size_t k = 0; m->crew && k < m->crew->workers.count; k++)
        visit(&m->crew->workers.items[k]->machine);
    visit(m);
}

/* Called with the lock held. The last to stop collects for all. */
static void collect_if_all_wait(struct ug_crew *crew)
{
    if (!crew->waiting || crew->waiting < crew->working)
        return;
    if (!ug_collect(crew->lead, crew->workers.count))
        crew->troubled = true;
    crew->must_collect = false;
    crew->waiting = 0;
    crew->collections++;
    pthread_cond_broadcast(&crew->collected);
}

void ug_crew_make_room(struct ug_machine *m)
{
    struct ug_crew *crew = m->crew;
    if (!ug_wide_is_short(m->wide) && !crew->must_collect)
        return;
    pthread_mutex_lock(&crew->lock);
    while (!crew->troubled && (crew->must_collect || !ug_wide_take_share(m->wide))) {
        uint64_t collections = crew->collections;
        crew->must_collect = true;
        crew->waiting++;
        collect_if_all_wait(crew);
        while (collections == crew->collections)
            pthread_cond_wait(&crew->collected, &crew->lock);
    }
    m->stopped |= crew->troubled;
    pthread_mutex_unlock(&crew->lock);
}

static void *work(void *context)
{
    struct ug_machine *m = context;
    struct ug_crew *crew = m->crew;
    for (uint64_t count = m->launch->block_count; !m->stopped && !m->faulted && !crew->troubled;) {
        uint64_t first = __atomic_fetch_add(&crew->next_block, crew->claim, __ATOMIC_RELAXED);
        if (first >= count)
            break;
        ug_make_room(m);
        ug_run_blocks(m, first, UG_MIN(first + crew->claim, count));
    }
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    pthread_mutex_lock(&crew->lock);
    if (m->stopped || m->faulted)
        crew->troubled = true;
    crew->working--;
    collect_if_all_wait(crew);
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

static struct ug_crew *hire(struct ug_machine *m, size_t count)
{
    if (!m->crew) {
        m->crew = UG_NEW(&m->arena, struct ug_crew, 1);
        *m->crew = (struct ug_crew){m, .memory = PTHREAD_MUTEX_INITIALIZER,
                                    .lock = PTHREAD_MUTEX_INITIALIZER,
                                    .collected = PTHREAD_COND_INITIALIZER};
    }
    while (m->crew->workers.count < count) {
        struct worker *worker =
            *UG_PUSH(&m->arena, m->crew->workers, UG_NEW(&m->arena, struct worker, 1));
        ug_open_machine(&worker->machine, m->program, m->job, m->options, &worker->run,
                        &worker->err);
        worker->machine.crew = m->crew;
        worker->machine.is_worker = true;
        if (m->wide)
            ug_wide_follow(worker->machine.wide, m->wide, &m->crew->memory);
    }
    return m->crew;
}

static bool start(struct ug_crew *crew, struct worker *worker)
{
    struct ug_machine *m = &worker->machine;
    m->allocations = crew->lead->allocations;
    m->launch = crew->lead->launch;
    m->stack_limit = crew->lead->stack_limit;
    worker->run.facts = (struct ug_run_facts){0};
    return pthread_create(&worker->thread, NULL, work, m) == 0;
}

static void finish(struct ug_crew *crew, struct worker *worker)
{
    struct ug_run_facts *all = &crew->lead->run->facts, own = worker->run.facts;
    all->floats |= own.floats;
    all->doubles |= own.doubles;
    all->narrow_floats |= own.narrow_floats;
    all->approximations |= own.approximations;
    all->out_of_range |= own.out_of_range;
    all->near_ties |= own.near_ties;
    all->steps += own.steps;
    if (worker->machine.wide)
        ug_wide_hand_in(worker->machine.wide);
}

bool ug_may_share_blocks(const struct ug_machine *m)
{
    const struct ug_run_options *options = m->options;
    return options->threads > 1 && !m->checks && !options->record &&
           options->order == UG_ORDER_FORWARD && !(m->wide && options->model == UG_MODEL_NOISY) &&
           !m->launch->kernel->blocks_may_talk;
}

void ug_share_blocks(struct ug_machine *m, uint64_t first, uint64_t steps_a_block)
{
    uint64_t left = m->launch->block_count - first,
             weight = m->options->system == UG_SYSTEM_MPFR ? 16 : 1;
    size_t count = UG_MIN(UG_MIN((uint64_t)m->options->threads, left),
                          left * steps_a_block * weight / STEPS_WORTH_A_THREAD);
    if (count < 2) {
        ug_run_blocks(m, first, m->launch->block_count);
        return;
    }
    struct ug_crew *crew = hire(m, count);
    size_t started = 0;
    crew->next_block = first;
    crew->claim = left / (count * CLAIMS_EACH) + 1;
    pthread_mutex_lock(&crew->lock);
    while (started < count && start(crew, crew->workers.items[started]))
        crew->working = ++started;
    pthread_mutex_unlock(&crew->lock);
    for (size_t k = 0; k < started; k++)
        pthread_join(crew->workers.items[k]->thread, NULL);
    for (size_t k = 0; k < started; k++)
        finish(crew, crew->workers.items[k]);
    m->stopped = m->needs_one_thread = crew->troubled || !started;
    ug_make_room(m);
}
