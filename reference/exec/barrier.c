#include "reference/exec/barrier.h"

#include "reference/exec/cycle.h"
#include "reference/exec/faults.h"

#define EACH_WAITING_GROUP(group, warp, number)                                                    \
    for (struct ug_group * (group) = (warp)->groups;                                               \
         (group) < (warp)->groups + (warp)->group_count; (group)++)                                \
        if ((group)->state == UG_AWAITS_BLOCK && operand(group, (group)->pc->a) == (number))

static const struct ug_condition bad_number = {
    UG_CAUSE_BARRIER, "a block has 16 barriers, and this is not one of them",
    "number them from 0 to 15"};
static const struct ug_condition bad_count = {
    UG_CAUSE_BARRIER, "this barrier's count of threads is not a positive multiple of 32",
    "count whole warps: a partial one counts as 32 threads"};
static const struct ug_condition other_count = {
    UG_CAUSE_BARRIER, "threads wait at one barrier with different counts",
    "give every arrival at a barrier the same count, or use another barrier"};

static const struct ug_condition twice = {
    UG_CAUSE_BARRIER, "a warp comes to this barrier again before the others have come once",
    "after bar.arrive, wait at a second barrier until the others have passed the first"};

static uint64_t operand(const struct ug_group *group, uint32_t reg)
{
    return ug_get(group->frame, reg, __builtin_ctz(group->mask)).bits;
}

void ug_reach_barrier(struct ug_machine *m, struct ug_group *group)
{
    struct ug_warp *warp = m->warp;
    uint64_t number = operand(group, group->pc->a), count = operand(group, group->pc->b);
    bool only_arrives = group->pc->mode == UG_MODE_ARRIVE;
    if (number >= UG_BARRIERS || count % UG_LANES || (only_arrives && !count)) {
        ug_violate(m, __builtin_ctz(group->mask), number >= UG_BARRIERS ? &bad_number : &bad_count);
        return;
    }
    if (warp->block->arrived[number] >> warp->index & 1) {
        ug_violate(m, __builtin_ctz(group->mask), &twice);
        return;
    }
    if (!only_arrives) {
        group->state = UG_AWAITS_BLOCK;
        return;
    }
    UG_ANNOUNCE(m->audience, arrival, number, group->mask);
    group->pc++;
    warp->arrived[number] |= group->mask;
    if (warp->live & ~warp->arrived[number])
        return;
    uint32_t *arrived = &warp->block->arrived[number];
    warp->arrived[number] = 0;
    *arrived |= 1U << warp->index;
    /* It may complete with nobody waiting. */
    if ((uint64_t)__builtin_popcount(*arrived) * UG_LANES >= count) {
        *arrived = 0;
        UG_ANNOUNCE(m->audience, barrier, &(struct ug_barrier){.number = number});
    }
}

struct gathering {
    struct ug_barrier barrier;
    struct ug_warp *first_warp;
    uint64_t count;
    uint32_t threads, votes;
    ug_tag tag;
};

/* The lanes of the warp that wait at the barrier. */
static uint32_t waiting_lanes(struct ug_warp *warp, uint32_t number)
{
    uint32_t lanes = 0;
    EACH_WAITING_GROUP (group, warp, number)
        lanes |= group->mask;
    return lanes;
}

static void gather(struct ug_machine *m, struct gathering *gathering, struct ug_warp *warp)
{
    gathering->barrier.warps |= 1U << warp->index;
    EACH_WAITING_GROUP (group, warp, gathering->barrier.number) {
        if (!gathering->first_warp) {
            gathering->first_warp = warp;
            gathering->barrier.first = ug_position_of(warp, group);
            gathering->count = operand(group, group->pc->b);
        }
        gathering->threads += __builtin_popcount(group->mask);
        UG_EACH_LANE (lane, group->pc->dst_count ? group->mask : 0) {
            struct ug_cell vote = ug_get(group->frame, group->pc->c, lane);
            gathering->votes += vote.bits != 0;
            gathering->tag = ug_marked(m, vote.tag) ? vote.tag | UG_MARKED_BYTES : gathering->tag;
        }
    }
}

/* With a count, only the lanes of each warp must be at one instruction. The optimiser may copy a
 * barrier, so only the analysis build says where the user's are. */
static void pass(struct ug_machine *m, struct ug_warp *warp, const struct gathering *gathering)
{
    struct ug_position first =
        gathering->count ? (struct ug_position){0} : gathering->barrier.first;
    ug_enter_warp(m, warp);
    EACH_WAITING_GROUP (group, warp, gathering->barrier.number) {
        const struct ug_insn *insn = m->now.insn = group->pc;
        uint64_t count = operand(group, insn->b),
                 all = (uint64_t)warp->block->warp_count * UG_LANES;
        uint64_t result = insn->mode == UG_MODE_POPC  ? gathering->votes
                          : insn->mode == UG_MODE_AND ? gathering->votes == gathering->threads
                                                      : gathering->votes != 0;
        m->now.frame = group->frame;
        first = first.pc ? first : ug_position_of(warp, group);
        if ((count ? count : all) != (gathering->count ? gathering->count : all))
            ug_violate(m, __builtin_ctz(group->mask), &other_count);
        else if (insn != first.pc && (insn->flags & first.pc->flags & UG_ALIGNED) &&
                 !m->options->shipping && !count == !gathering->count)
            ug_raise(m, &(struct ug_fault){UG_FAULT_SPLIT_BARRIER, __builtin_ctz(group->mask),
                                           .at = {first, ug_position_of(warp, group)}});
        UG_EACH_LANE (lane, insn->dst_count ? group->mask : 0)
            ug_set(group->frame, insn->d, lane, (struct ug_cell){result, gathering->tag});
        group->state = UG_READY;
        group->pc++;
    }
}

static bool release(struct ug_machine *m, struct ug_block *block, uint32_t number)
{
    struct gathering gathering = {.barrier.number = number};
    uint32_t gone = 0, present = 0;
    for (struct ug_warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        bool has_room = !gathering.count || present < gathering.count / UG_LANES;
        gone |= (uint32_t)!warp->live << warp->index;
        if (warp->live && has_room && waiting_lanes(warp, number) == warp->live) {
            gather(m, &gathering, warp);
            present++;
        }
    }
    uint64_t needed =
        gathering.count ? gathering.count / UG_LANES : block->warp_count - __builtin_popcount(gone);
    if (!gathering.first_warp || present + __builtin_popcount(block->arrived[number]) < needed)
        return false;
    for (uint64_t taken = present; taken < needed; taken++)
        block->arrived[number] &= block->arrived[number] - 1;
    gathering.barrier.has_later_arrivals = block->arrived[number];
    uint32_t waiting = gathering.barrier.warps;
    if (!gathering.count && needed == present) {
        gathering.barrier.warps |= gone;
        gathering.barrier.absent = m->now.launch->threads - gathering.threads;
    }
    ug_enter_warp(m, gathering.first_warp);
    UG_ANNOUNCE(m->audience, barrier, &gathering.barrier);
    UG_EACH_LANE (k, waiting)
        pass(m, &block->warps[k], &gathering);
    ug_enter_warp(m, gathering.first_warp);
    ug_watch_for_cycle(m, block);
    return true;
}

bool ug_release_a_barrier(struct ug_machine *m, struct ug_block *block)
{
    uint32_t tried = 0;
    for (struct ug_warp *warp = block->warps; warp < block->warps + block->warp_count; warp++)
        for (struct ug_group *group = warp->groups; group < warp->groups + warp->group_count;
             group++) {
            if (group->state != UG_AWAITS_BLOCK)
                continue;
            uint32_t number = (uint32_t)operand(group, group->pc->a);
            if (!(tried >> number & 1) && release(m, block, number))
                return true;
            tried |= 1U << number;
        }
    return false;
}
