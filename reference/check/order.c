#include "reference/check/order.h"

enum { MAX_TIME = 1 << 30, WHOLE_BLOCK = 32 };

static uint32_t advance(struct ug_races *races)
{
    return races->last_event = (uint32_t)races->meanings.count;
}

uint32_t ug_stamp(struct ug_machine *m, int kind)
{
    struct ug_races *races = m->races;
    uint32_t meaning = ug_site_now(m) * UG_ACCESS_KINDS + kind, *time = &races->times[meaning];
    if (*time >= races->last_event)
        return *time;
    if (races->meanings.count == MAX_TIME)
        ug_give_up(m, UG_CAUSE_LIMIT, "too many barriers to check for races: use `small`");
    UG_PUSH(&m->arena, races->meanings, meaning);
    return *time = (uint32_t)races->meanings.count - 1;
}

void ug_races_begin_launch(struct ug_machine *m)
{
    if (!m->races) {
        m->races = UG_NEW(&m->arena, struct ug_races, 1);
        m->races->times = UG_NEW(&m->arena, uint32_t, m->program->sites.count * UG_ACCESS_KINDS);
        UG_PUSH(&m->arena, m->races->meanings, 0);
    }
    struct ug_races *races = m->races;
    races->launch_start = advance(races);
    for (races->thread_shift = 5; 1U << races->thread_shift < m->launch->threads;)
        races->thread_shift++;
    if (m->launch->block_count > 1ULL << (32 - races->thread_shift))
        ug_give_up(m, UG_CAUSE_LIMIT,
                   "a launch of over 4 billion threads cannot be checked: use `small`");
}

void ug_races_end_launch(struct ug_machine *m)
{
    struct ug_races *races = m->races;
    ug_arena_free(&races->hand_offs);
    *races = (struct ug_races){.times = races->times, .meanings = races->meanings};
}

void ug_races_begin_block(struct ug_machine *m, struct ug_block *block)
{
    block->order = block->order ? block->order : UG_NEW(&m->arena, struct ug_block_order, 1);
    *block->order = (struct ug_block_order){.barrier = advance(m->races)};
    for (struct ug_warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        warp->order = warp->order ? warp->order : UG_NEW(&m->arena, struct ug_warp_order, 1);
        /* Times left by an earlier block are before all of this one's, and order nothing. */
        warp->order->has_partial_syncs = false;
        warp->order->fenced_lanes = warp->order->same_write_count = 0;
        warp->order->seen = (struct ug_seen){0};
    }
}

static struct ug_seen both(struct ug_seen a, struct ug_seen b)
{
    return (struct ug_seen){UG_MAX(a.serial, b.serial), a.addresses | b.addresses};
}

void ug_races_barrier(struct ug_machine *m, struct ug_block *block)
{
    struct ug_block_order *order = block->order;
    order->barrier = advance(m->races);
    for (int scope = 0; scope < UG_SCOPES; scope++) {
        order->fenced[scope] = order->has_fenced[scope] ? order->barrier : order->fenced[scope];
        order->has_fenced[scope] = false;
    }
    for (uint32_t k = 0; m->races->serial && k < block->warp_count; k++)
        order->seen = both(order->seen, block->warps[k].order->seen);
}

void ug_races_warp_sync(struct ug_machine *m, uint32_t members)
{
    struct ug_warp_order *order = m->warp->order;
    uint32_t now = advance(m->races), joined[UG_LANES] = {0};
    if (members == UINT32_MAX) {
        order->synced_all = now;
        return;
    }
    order->has_partial_syncs = true;
    UG_EACH_LANE (lane, members)
        for (uint32_t other = 0; other < UG_LANES; other++)
            joined[other] =
                members >> other & 1 ? now : UG_MAX(joined[other], order->synced[lane][other]);
    UG_EACH_LANE (lane, members)
        memcpy(order->synced[lane], joined, sizeof joined);
}

void ug_races_fence(struct ug_machine *m, uint32_t mask)
{
    struct ug_warp_order *order = m->warp->order;
    uint32_t now = advance(m->races);
    order->fenced_lanes |= mask;
    for (int scope = 0; scope < (m->insn->flags & UG_BLOCK_SCOPE ? UG_DEVICE_WIDE : UG_SCOPES);
         scope++) {
        m->warp->block->order->has_fenced[scope] = true;
        order->fenced_barrier[scope] = m->warp->block->order->barrier;
        UG_EACH_LANE (lane, mask)
            order->fenced[scope][lane] = now;
    }
}

static uint32_t synced_with(const struct ug_warp_order *order, uint32_t lane, uint32_t other)
{
    return UG_MAX(order->synced_all, order->has_partial_syncs ? order->synced[lane][other] : 0);
}

static uint64_t publisher_key(uint64_t block, uint32_t warp)
{
    return block << 6 | warp;
}

static struct ug_published *publisher(struct ug_machine *m, uint32_t warp, uint64_t address_bit)
{
    struct ug_races *races = m->races;
    uint64_t key = publisher_key(m->warp->block->ordinal, warp);
    uint32_t *number =
        ug_dictionary_at(&races->hand_offs, &races->publisher_numbers, &key, sizeof key);
    if (!*number) {
        UG_PUSH(&races->hand_offs, races->published,
                (struct ug_published){.first.serial = races->serial});
        *number = (uint32_t)races->published.count;
    }
    races->published.items[*number - 1].first.addresses |= address_bit;
    return &races->published.items[*number - 1];
}

static void publish(struct ug_machine *m, uint32_t lane, uint64_t address_bit)
{
    const struct ug_warp_order *order = m->warp->order;
    const struct ug_block_order *block_order = m->warp->block->order;
    bool has_fenced = order->fenced_lanes >> lane & 1;
    m->races->serial++;
    struct ug_published *own = publisher(m, m->warp->index, address_bit);
    for (int scope = 0; scope < UG_SCOPES; scope++)
        for (uint32_t other = 0; other < UG_LANES; other++) {
            /* A fence of either lane serves, with a __syncwarp on the right side of it. */
            uint32_t synced = other == lane ? UINT32_MAX : synced_with(order, lane, other);
            uint32_t fenced = UG_MAX(order->fenced[scope][lane], order->fenced[scope][other]);
            own->before[scope][other] = UG_MAX(own->before[scope][other], UG_MIN(synced, fenced));
        }
    struct ug_published *all = publisher(m, WHOLE_BLOCK, address_bit);
    for (int scope = 0; scope < UG_SCOPES; scope++) {
        uint32_t fenced =
            UG_MAX(block_order->fenced[scope], has_fenced ? order->fenced_barrier[scope] : 0);
        all->before[scope][0] = UG_MAX(all->before[scope][0], fenced);
    }
}

void ug_races_hand_off(struct ug_machine *m, uint32_t lane, uint64_t address, bool reads,
                       bool writes)
{
    struct ug_races *races = m->races;
    struct ug_warp_order *order = m->warp->order;
    const struct ug_block_order *block_order = m->warp->block->order;
    if (writes && (order->fenced_lanes || block_order->fenced[UG_BLOCK_WIDE])) {
        uint64_t address_bit = 1ULL << (address * 0x9e3779b97f4a7c15U >> 58);
        uint32_t *number =
            ug_dictionary_at(&races->hand_offs, &races->address_numbers, &address, sizeof address);
        if (!*number) {
            UG_PUSH(&races->hand_offs, races->address_filters, 0);
            *number = (uint32_t)races->address_filters.count;
        }
        races->address_filters.items[*number - 1] |=
            address_bit | both(order->seen, block_order->seen).addresses;
        publish(m, lane, address_bit);
    }
    /* An atomic whose result nobody looks at tells its thread nothing. */
    if (!reads || !races->serial ||
        (m->insn->op == UG_OP_ATOMIC && !(m->insn->flags & UG_OBSERVED)))
        return;
    uint32_t number = ug_dictionary_get(&races->address_numbers, &address, sizeof address);
    if (number)
        order->seen = both(
            order->seen, (struct ug_seen){races->serial, races->address_filters.items[number - 1]});
}

static bool was_handed_off(const struct ug_machine *m, struct ug_record earlier,
                           enum ug_scope scope)
{
    const struct ug_races *races = m->races;
    struct ug_seen seen = both(m->warp->order->seen, m->warp->block->order->seen);
    uint32_t index = earlier.thread & ((1U << races->thread_shift) - 1);
    for (int whole = 0; whole < 2 && seen.serial; whole++) {
        uint64_t key = publisher_key(earlier.thread >> races->thread_shift,
                                     whole ? WHOLE_BLOCK : index / UG_LANES);
        uint32_t number = ug_dictionary_get(&races->publisher_numbers, &key, sizeof key);
        const struct ug_published *published = number ? &races->published.items[number - 1] : NULL;
        if (published && published->first.serial <= seen.serial &&
            (published->first.addresses & seen.addresses) &&
            earlier.time < published->before[scope][whole ? 0 : index % UG_LANES])
            return true;
    }
    return false;
}

bool ug_happens_before(const struct ug_machine *m, struct ug_record earlier, uint32_t lane)
{
    const struct ug_warp *warp = m->warp;
    uint32_t shift = m->races->thread_shift, index = earlier.thread & ((1U << shift) - 1);
    if (earlier.thread >> shift != warp->block->ordinal)
        return was_handed_off(m, earlier, UG_DEVICE_WIDE);
    if (earlier.time < warp->block->order->barrier)
        return true;
    if (index / UG_LANES == warp->index &&
        earlier.time < synced_with(warp->order, lane, index % UG_LANES))
        return true;
    return was_handed_off(m, earlier, UG_BLOCK_WIDE);
}
