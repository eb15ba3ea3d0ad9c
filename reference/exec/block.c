/* reference/exec/block.c: the warps of a block, and their barriers. */
#include "reference/check/check.h"

#define EACH_WAITING_GROUP(warp, group, block)                                                     \
    for (struct ug_warp * (warp) = (block)->warps; (warp) < (block)->warps + (block)->warp_count;  \
         (warp)++)                                                                                 \
        for (struct ug_group * (group) = (warp)->groups;                                           \
             (group) < (warp)->groups + (warp)->group_count; (group)++)                            \
            if ((group)->state == UG_AWAITS_BLOCK)

struct ug_block *ug_start_block(struct ug_machine *m, uint64_t ordinal)
{
    const struct ug_launch *launch = m->launch;
    struct ug_block *block = m->spare_blocks;
    if (block) {
        m->spare_blocks = block->next;
    } else {
        block = *UG_PUSH(&m->arena, m->blocks, UG_NEW(&m->arena, struct ug_block, 1));
        block->shared = UG_NEW(&m->arena, struct ug_storage, m->program->shared.count);
        block->shared_in_use = UG_NEW(&m->arena, bool, m->program->shared.count);
    }
    memset(block->shared_in_use, 0, m->program->shared.count);
    memset(block->arrived, 0, sizeof block->arrived);
    block->ordinal = ordinal;
    block->barriers_passed = 0;
    block->warp_count = (launch->threads + UG_LANES - 1) / UG_LANES;
    ug_block_index(launch, ordinal, block->index);
    for (uint32_t k = 0; k < block->warp_count; k++) {
        struct ug_warp *warp = &block->warps[k];
        uint32_t lanes = UG_MIN(launch->threads - k * UG_LANES, UG_LANES);
        warp->block = block;
        warp->index = k;
        warp->width = UG_LANES;
        ug_start_warp(m, warp, launch->kernel, UINT32_MAX >> (UG_LANES - lanes), launch->params);
    }
    if (m->checks)
        ug_races_begin_block(m, block);
    return block;
}

static uint64_t operand(const struct ug_group *group, uint32_t reg)
{
    return ug_get(group->frame, reg, __builtin_ctz(group->mask)).bits;
}

static uint64_t barrier_of(const struct ug_group *group)
{
    return operand(group, group->pc->a) % UG_BARRIERS;
}

struct gathering {
    struct ug_warp *first_warp;
    struct ug_group *first;
    uint32_t threads, votes;
    ug_tag tag;
};

static void pass_barrier(struct ug_machine *m, struct ug_warp *warp, struct ug_group *group,
                         const struct gathering *gathering)
{
    const struct ug_insn *insn = group->pc;
    uint64_t result = insn->mode == UG_MODE_POPC  ? gathering->votes
                      : insn->mode == UG_MODE_AND ? gathering->votes == gathering->threads
                                                  : gathering->votes != 0;
    /* The optimiser may copy a barrier, so only the analysis build says where the user's are. */
    bool must_be_same = (insn->flags & gathering->first->pc->flags & UG_ALIGNED) &&
                        !operand(group, insn->b) && !m->options->shipping;
    if (must_be_same && insn != gathering->first->pc)
        ug_report_split_barrier(m, gathering->first_warp, gathering->first, warp, group);
    UG_EACH_LANE (lane, insn->dst_count ? group->mask : 0)
        ug_set(group->frame, insn->d, lane, (struct ug_cell){result, gathering->tag});
    group->state = UG_READY;
    group->pc++;
}

static bool release_barrier(struct ug_machine *m, struct ug_block *block, uint64_t number)
{
    struct gathering gathering = {0};
    uint32_t live = 0;
    for (uint32_t k = 0; k < block->warp_count; k++)
        live += __builtin_popcount(block->warps[k].live);
    EACH_WAITING_GROUP (warp, group, block) {
        if (barrier_of(group) != number)
            continue;
        gathering.first_warp = gathering.first ? gathering.first_warp : warp;
        gathering.first = gathering.first ? gathering.first : group;
        gathering.threads += __builtin_popcount(group->mask);
        UG_EACH_LANE (lane, group->pc->dst_count ? group->mask : 0) {
            struct ug_cell vote = ug_get(group->frame, group->pc->c, lane);
            gathering.votes += vote.bits != 0;
            gathering.tag = vote.tag && m->checks ? vote.tag | UG_FRESH : gathering.tag;
        }
    }
    uint64_t expected = gathering.first ? operand(gathering.first, gathering.first->pc->b) : 0;
    if (!gathering.first ||
        gathering.threads + block->arrived[number] < (expected ? UG_MIN(expected, live) : live))
        return false;
    struct ug_group first = *gathering.first;
    gathering.first = &first;
    m->warp = gathering.first_warp;
    if (!expected && live < m->launch->threads && m->checks)
        ug_report_skipped_barrier(m, &first, m->launch->threads - live);
    EACH_WAITING_GROUP (warp, group, block) {
        if (barrier_of(group) == number)
            pass_barrier(m, warp, group, &gathering);
    }
    block->arrived[number] = 0;
    if (m->checks)
        ug_races_barrier(m, block);
    m->warp = gathering.first_warp;
    ug_watch_for_cycle(m, block);
    return true;
}

static bool release_any_barrier(struct ug_machine *m, struct ug_block *block)
{
    uint32_t tried = 0;
    EACH_WAITING_GROUP (warp, group, block) {
        uint64_t number = barrier_of(group);
        if (!(tried >> number & 1) && release_barrier(m, block, number))
            return true;
        tried |= 1U << number;
    }
    return false;
}

enum ug_progress ug_run_block(struct ug_machine *m, struct ug_block *block)
{
    enum ug_order order = m->options->order;
    while (!m->stopped) {
        enum ug_progress progress = UG_FINISHED;
        uint32_t count = block->warp_count,
                 first = order == UG_ORDER_SHUFFLED ? ug_random_below(m, count) : 0;
        for (uint32_t k = 0; k < count; k++) {
            struct ug_warp *warp =
                &block->warps[order == UG_ORDER_REVERSED ? count - 1 - k : (first + k) % count];
            enum ug_progress own = ug_run_warp(m, warp);
            progress = UG_MAX(progress, own);
        }
        if (m->stopped || progress == UG_FINISHED)
            break;
        if (release_any_barrier(m, block))
            continue;
        if (progress == UG_GAVE_WAY)
            return progress;
        ug_report_deadlock(m, block);
    }
    return UG_FINISHED;
}
