/* reference/check/cycle.c: proves early that a loop around a barrier never ends. All the warps of a
 * block go round it together, so counting to the step limit would take minutes. */
#include "reference/check/check.h"

/* From this many barriers on, the state at each power of two is compared with the next few. */
enum { FIRST_WATCHED = 1 << 12, LONGEST_PERIOD = 16 };

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

static uint64_t hash_of_warp(uint64_t hash, const struct ug_warp *warp)
{
    for (const struct ug_group *group = warp->groups; group < warp->groups + warp->group_count;
         group++) {
        hash = mix(mix(hash, (uintptr_t)group->pc), group->mask);
        for (const struct ug_frame *frame = group->frame; frame; frame = frame->caller) {
            hash = mix(hash, (uintptr_t)frame->call);
            for (size_t k = 0; k < frame->function->laid_out.values.count * UG_LANES; k++)
                hash = mix(hash, frame->file.bits[k]);
        }
    }
    for (uint64_t at = 0; at < warp->stack.size; at += sizeof(uint64_t))
        hash = mix(hash, *(const ug_long_word *)(warp->stack.bytes + at));
    return hash;
}

void ug_watch_for_cycle(struct ug_machine *m, struct ug_block *block)
{
    uint64_t count = ++block->barriers_passed,
             since = count - (1ULL << (63 - __builtin_clzll(count)));
    /* Wide values may change under the same bits, and another block may end the loop. */
    if (count < FIRST_WATCHED || since > LONGEST_PERIOD || m->wide ||
        m->launch->kernel->blocks_may_talk)
        return;
    uint64_t hash = m->writes;
    for (uint32_t k = 0; k < block->warp_count; k++)
        hash = hash_of_warp(hash, &block->warps[k]);
    if (!since)
        block->watched_state = hash;
    else if (hash == block->watched_state)
        ug_report_hang(m, &m->warp->groups[0], __builtin_ctz(m->warp->groups[0].mask), true);
}
