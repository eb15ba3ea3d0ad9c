/* reference/exec/grid.c: the blocks of a launch. One runs at a time, unless it waits for another.
 */
#include <stdlib.h>

#include "reference/check/check.h"
#include "reference/exec/crew.h"

enum {
    /* As many as an H100 holds at once: 132 multiprocessors of 2,048 threads or 32 blocks. */
    MAX_RESIDENT_THREADS = 132 * 2048,
    MAX_RESIDENT_BLOCKS = 132 * 32,
    IDLE_ROUNDS_BEFORE_ANOTHER = 16,
    BLOCKS_BETWEEN_CLOCKS = 64,
    MAX_SHUFFLED_BLOCKS = 1 << 26,
};

void ug_block_index(const struct ug_launch *launch, uint64_t ordinal, uint32_t index[3])
{
    uint64_t linear = launch->sequence ? launch->sequence[ordinal] : ordinal;
    for (int axis = 0; axis < 3; axis++) {
        index[axis] = (uint32_t)(linear % launch->grid[axis]);
        linear /= launch->grid[axis];
    }
}

static void number_threads(struct ug_launch *launch)
{
    uint32_t index[3] = {0};
    for (uint32_t thread = 0; thread < launch->threads; thread++) {
        for (int axis = 0; axis < 3; axis++)
            launch->thread_index[axis][thread] = (uint16_t)index[axis];
        for (int axis = 0; axis < 3 && ++index[axis] == launch->block[axis]; axis++)
            index[axis] = 0;
    }
}

/* A sample takes the first block, the last, and one from each equal stretch between. */
static void choose_blocks(struct ug_machine *m, struct ug_launch *launch)
{
    uint64_t total = (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
    uint64_t sample = m->options->block_sample ? UG_MAX(m->options->block_sample, 2U) : total;
    uint64_t count = launch->block_count = UG_MIN(total, sample);
    enum ug_order order = count > MAX_SHUFFLED_BLOCKS ? UG_ORDER_FORWARD : m->options->order;
    m->run->facts.blocks += total;
    m->run->facts.blocks_run += count;
    if ((count == total && order == UG_ORDER_FORWARD) ||
        !(launch->sequence = ug_zeroed(m, count, sizeof(uint64_t))))
        return;
    for (uint64_t k = 0; k < count; k++) {
        uint64_t start = (uint64_t)((unsigned __int128)total * k / count), stretch = total / count;
        uint64_t block = k == 0           ? 0
                         : k + 1 == count ? total - 1
                                          : start + ug_random_below(m, stretch);
        uint64_t at = order == UG_ORDER_REVERSED   ? count - 1 - k
                      : order == UG_ORDER_SHUFFLED ? ug_random_below(m, k + 1)
                                                   : k;
        if (order == UG_ORDER_SHUFFLED)
            launch->sequence[k] = launch->sequence[at];
        launch->sequence[at] = block;
    }
}

/* Gives each resident block a turn, and returns how many are left. */
static size_t run_round(struct ug_machine *m, struct ug_block **resident)
{
    size_t left = 0;
    while (*resident && !m->stopped) {
        struct ug_block *block = *resident;
        if (ug_run_block(m, block) != UG_FINISHED) {
            resident = &block->next;
            left++;
            continue;
        }
        *resident = block->next;
        block->next = m->spare_blocks;
        m->spare_blocks = block;
        m->writes++;
    }
    return left;
}

void ug_run_blocks(struct ug_machine *m, uint64_t next, uint64_t end)
{
    const struct ug_launch *launch = m->launch;
    struct ug_block *resident = NULL;
    size_t most = UG_MIN(MAX_RESIDENT_THREADS / launch->threads, MAX_RESIDENT_BLOCKS), count = 0;
    uint64_t idle_rounds = 0;
    while (!m->stopped && (count || next < end)) {
        bool is_stuck = idle_rounds >= IDLE_ROUNDS_BEFORE_ANOTHER;
        bool has_room = next < end && count < most;
        /* If nothing else can help, one warp runs on alone, to its end or to the step limit. */
        m->patient = is_stuck && !has_room;
        for (size_t more = !count     ? 1
                           : is_stuck ? count
                                      : 0;
             more && next < end && count < most; more--) {
            struct ug_block *block = ug_start_block(m, next++);
            block->next = resident;
            resident = block;
            count++;
            if (next % BLOCKS_BETWEEN_CLOCKS == 0 && ug_deadline_passed(m->options->deadline))
                ug_give_up(m, UG_CAUSE_LIMIT,
                           "the time limit ran out: raise `timeout`, or use `small`");
        }
        uint64_t writes = m->writes;
        count = run_round(m, &resident);
        idle_rounds = writes == m->writes ? idle_rounds + 1 : 0;
    }
    m->patient = false;
}

void ug_run_grid(struct ug_machine *m, struct ug_launch *launch)
{
    struct ug_frame *frame = m->frame;
    const struct ug_insn *insn = m->insn;
    launch->number = ++m->run->facts.launches;
    m->run->last_launch = ug_place_of(m, launch->site);
    if (!ug_launch_is_legal(m, launch)) {
        m->stopped = m->faulted = true;
        return;
    }
    m->run->facts.recursion |= launch->kernel->stack_is_unknown;
    launch->threads = launch->block[0] * launch->block[1] * launch->block[2];
    m->launch = launch;
    number_threads(launch);
    choose_blocks(m, launch);
    if (m->checks)
        ug_races_begin_launch(m);
    bool shares = ug_may_share_blocks(m);
    uint64_t steps = m->run->facts.steps;
    ug_run_blocks(m, 0, shares ? 1 : launch->block_count);
    if (shares && !m->stopped)
        ug_share_blocks(m, 1, m->run->facts.steps - steps);
    if (m->checks)
        ug_races_end_launch(m);
    free(launch->sequence);
    m->stopped |= m->faulted;
    m->launch = NULL;
    m->warp = &m->host;
    m->frame = frame;
    m->insn = insn;
}
