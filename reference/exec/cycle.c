/* All the warps of a block go round it together, so counting to the step limit would take minutes.
 */
#include "reference/exec/cycle.h"

#include <xxhash.h>

#include "reference/exec/faults.h"

/* From this many barriers on, the state at each power of two is compared with the next few. */
enum { FIRST_WATCHED = 1 << 12, LONGEST_PERIOD = 16 };

static uint64_t hash_of_warp(uint64_t hash, const struct ug_warp *warp)
{
    for (const struct ug_group *group = warp->groups; group < warp->groups + warp->group_count;
         group++) {
        hash = XXH3_64bits_withSeed(&group->mask, sizeof group->mask, hash ^ (uintptr_t)group->pc);
        for (const struct ug_frame *frame = group->frame; frame; frame = frame->caller)
            hash = XXH3_64bits_withSeed(frame->file.bits,
                                        frame->function->laid_out.values.count * UG_LANES *
                                            sizeof(uint64_t),
                                        hash ^ (uintptr_t)frame->call);
    }
    return XXH3_64bits_withSeed(warp->stack.bytes, warp->stack.size, hash);
}

void ug_watch_for_cycle(struct ug_machine *m, struct ug_block *block)
{
    uint64_t count = ++block->barriers_passed,
             since = count - (1ULL << (63 - __builtin_clzll(count)));
    /* Wide values may change under the same bits, and another block may end the loop. */
    if (count < FIRST_WATCHED || since > LONGEST_PERIOD || m->numbers->arith.digits ||
        m->now.launch->kernel->blocks_may_talk)
        return;
    uint64_t hash = m->turns.writes;
    for (uint32_t k = 0; k < block->warp_count; k++)
        hash = hash_of_warp(hash, &block->warps[k]);
    if (!since)
        block->watched_state = hash;
    else if (hash == block->watched_state)
        ug_raise(m,
                 &(struct ug_fault){UG_FAULT_ENDLESS_LOOP, __builtin_ctz(m->warp->groups[0].mask),
                                    .at[0] = ug_position_of(m->warp, &m->warp->groups[0])});
}
