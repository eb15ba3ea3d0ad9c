#include "reference/observe/order.h"

enum { MAX_TIME = 1 << 30, WHOLE_BLOCK = 32 };

static uint32_t advance(struct ug_ordering *ordering)
{
    return ordering->last_event = (uint32_t)ordering->meanings.count;
}

uint32_t ug_stamp(struct ug_ordering *ordering, int kind)
{
    uint32_t meaning = ug_site_now(ordering->log->now) * UG_ACCESS_KINDS + kind,
             *time = &ordering->times[meaning];
    if (*time >= ordering->last_event)
        return *time;
    if (ordering->meanings.count == MAX_TIME)
        ug_give_up(ordering->log->now, UG_CAUSE_LIMIT,
                   "too many barriers to check for races: use `small`");
    UG_PUSH(&ordering->log->arena, ordering->meanings, meaning);
    return *time = (uint32_t)ordering->meanings.count - 1;
}

void ug_order_launch_begins(void *self)
{
    struct ug_ordering *ordering = self;
    struct ug_log *log = ordering->log;
    if (!ordering->times) {
        ordering->times =
            UG_NEW(&log->arena, uint32_t, log->now->program->sites.count * UG_ACCESS_KINDS);
        UG_PUSH(&log->arena, ordering->meanings, 0);
    }
    ordering->launch_start = advance(ordering);
    for (ordering->thread_shift = 5; 1U << ordering->thread_shift < log->now->launch->threads;)
        ordering->thread_shift++;
    if (log->now->launch->block_count > 1ULL << (32 - ordering->thread_shift))
        ug_give_up(log->now, UG_CAUSE_LIMIT,
                   "a launch of over 4 billion threads cannot be checked: use `small`");
}

void ug_order_launch_ends(void *self)
{
    struct ug_hand_offs *handed = &((struct ug_ordering *)self)->handed;
    ug_arena_free(&handed->arena);
    *handed = (struct ug_hand_offs){0};
}

static uint32_t warp_count(const struct ug_ordering *ordering)
{
    return (ordering->log->now->launch->threads + UG_LANES - 1) / UG_LANES;
}

void ug_order_block_begins(void *self)
{
    struct ug_ordering *ordering = self;
    struct ug_arena *arena = &ordering->log->arena;
    void **kept = ug_kept_at(ordering->log, &ordering->blocks, ordering->log->now->slot);
    struct ug_block_order *block = *kept = *kept ? *kept : UG_NEW(arena, struct ug_block_order, 1);
    memset(block, 0, offsetof(struct ug_block_order, warps));
    block->barrier = advance(ordering);
    for (uint32_t k = 0; k < warp_count(ordering); k++) {
        struct ug_warp_order *warp = block->warps[k] =
            block->warps[k] ? block->warps[k] : UG_NEW(arena, struct ug_warp_order, 1);
        /* Times left by an earlier block are before all of this one's, and order nothing. */
        warp->has_partial_syncs = false;
        warp->fenced_lanes = warp->same_write_count = 0;
        warp->seen = (struct ug_seen){0};
    }
}

static struct ug_seen both(struct ug_seen a, struct ug_seen b)
{
    return (struct ug_seen){UG_MAX(a.serial, b.serial), a.addresses | b.addresses};
}

void ug_order_barrier(void *self, UG_UNUSED struct ug_position first, UG_UNUSED uint32_t absent)
{
    struct ug_ordering *ordering = self;
    struct ug_block_order *order = ug_block_order(ordering);
    order->barrier = advance(ordering);
    for (int scope = 0; scope < UG_SCOPES; scope++) {
        order->fenced[scope] = order->has_fenced[scope] ? order->barrier : order->fenced[scope];
        order->has_fenced[scope] = false;
    }
    for (uint32_t k = 0; ordering->handed.serial && k < warp_count(ordering); k++)
        order->seen = both(order->seen, order->warps[k]->seen);
}

void ug_order_warp_sync(void *self, uint32_t members)
{
    struct ug_ordering *ordering = self;
    struct ug_warp_order *order = ug_warp_order(ordering);
    uint32_t now = advance(ordering), joined[UG_LANES] = {0};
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

void ug_order_fence(void *self, uint32_t mask)
{
    struct ug_ordering *ordering = self;
    struct ug_warp_order *order = ug_warp_order(ordering);
    uint32_t now = advance(ordering);
    order->fenced_lanes |= mask;
    for (int scope = 0;
         scope < (ordering->log->now->insn->flags & UG_BLOCK_SCOPE ? UG_DEVICE_WIDE : UG_SCOPES);
         scope++) {
        ug_block_order(ordering)->has_fenced[scope] = true;
        order->fenced_barrier[scope] = ug_block_order(ordering)->barrier;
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

static struct ug_published *publisher(struct ug_ordering *ordering, uint32_t warp,
                                      uint64_t address_bit)
{
    uint64_t key = publisher_key(ordering->log->now->block, warp);
    uint32_t *number = ug_dictionary_at(&ordering->handed.arena,
                                        &ordering->handed.publisher_numbers, &key, sizeof key);
    if (!*number) {
        UG_PUSH(&ordering->handed.arena, ordering->handed.published,
                (struct ug_published){.first.serial = ordering->handed.serial});
        *number = (uint32_t)ordering->handed.published.count;
    }
    ordering->handed.published.items[*number - 1].first.addresses |= address_bit;
    return &ordering->handed.published.items[*number - 1];
}

static void publish(struct ug_ordering *ordering, uint32_t lane, uint64_t address_bit)
{
    const struct ug_warp_order *order = ug_warp_order(ordering);
    const struct ug_block_order *block_order = ug_block_order(ordering);
    bool has_fenced = order->fenced_lanes >> lane & 1;
    ordering->handed.serial++;
    struct ug_published *own = publisher(ordering, ordering->log->now->warp, address_bit);
    for (int scope = 0; scope < UG_SCOPES; scope++)
        for (uint32_t other = 0; other < UG_LANES; other++) {
            /* A fence of either lane serves, with a __syncwarp on the right side of it. */
            uint32_t synced = other == lane ? UINT32_MAX : synced_with(order, lane, other);
            uint32_t fenced = UG_MAX(order->fenced[scope][lane], order->fenced[scope][other]);
            own->before[scope][other] = UG_MAX(own->before[scope][other], UG_MIN(synced, fenced));
        }
    struct ug_published *all = publisher(ordering, WHOLE_BLOCK, address_bit);
    for (int scope = 0; scope < UG_SCOPES; scope++) {
        uint32_t fenced =
            UG_MAX(block_order->fenced[scope], has_fenced ? order->fenced_barrier[scope] : 0);
        all->before[scope][0] = UG_MAX(all->before[scope][0], fenced);
    }
}

static void hand_off(struct ug_ordering *ordering, uint32_t lane, uint64_t address, bool reads,
                     bool writes)
{
    struct ug_warp_order *order = ug_warp_order(ordering);
    const struct ug_block_order *block_order = ug_block_order(ordering);
    if (writes && (order->fenced_lanes || block_order->fenced[UG_BLOCK_WIDE])) {
        uint64_t address_bit = 1ULL << (address * 0x9e3779b97f4a7c15U >> 58);
        uint32_t *number = ug_dictionary_at(
            &ordering->handed.arena, &ordering->handed.address_numbers, &address, sizeof address);
        if (!*number) {
            UG_PUSH(&ordering->handed.arena, ordering->handed.address_filters, 0);
            *number = (uint32_t)ordering->handed.address_filters.count;
        }
        ordering->handed.address_filters.items[*number - 1] |=
            address_bit | both(order->seen, block_order->seen).addresses;
        publish(ordering, lane, address_bit);
    }
    /* An atomic whose result nobody looks at tells its thread nothing. */
    if (!reads || !ordering->handed.serial ||
        (ordering->log->now->insn->op == UG_OP_ATOMIC &&
         !(ordering->log->now->insn->flags & UG_OBSERVED)))
        return;
    uint32_t number =
        ug_dictionary_get(&ordering->handed.address_numbers, &address, sizeof address);
    if (number)
        order->seen =
            both(order->seen, (struct ug_seen){ordering->handed.serial,
                                               ordering->handed.address_filters.items[number - 1]});
}

void ug_order_hand_off(struct ug_ordering *ordering, const struct ug_access *access)
{
    bool writes = access->kind == UG_ATOMIC_WRITE,
         updates = ordering->log->now->insn->op == UG_OP_ATOMIC;
    UG_EACH_LANE (lane, access->mask)
        hand_off(ordering, lane, access->area->base + access->offsets[lane], updates || !writes,
                 writes);
}

static bool was_handed_off(const struct ug_ordering *ordering, struct ug_record earlier,
                           enum ug_scope scope)
{
    struct ug_seen seen = both(ug_warp_order(ordering)->seen, ug_block_order(ordering)->seen);
    uint32_t index = earlier.thread & ((1U << ordering->thread_shift) - 1);
    for (int whole = 0; whole < 2 && seen.serial; whole++) {
        uint64_t key = publisher_key(earlier.thread >> ordering->thread_shift,
                                     whole ? WHOLE_BLOCK : index / UG_LANES);
        uint32_t number = ug_dictionary_get(&ordering->handed.publisher_numbers, &key, sizeof key);
        const struct ug_published *published =
            number ? &ordering->handed.published.items[number - 1] : NULL;
        if (published && published->first.serial <= seen.serial &&
            (published->first.addresses & seen.addresses) &&
            earlier.time < published->before[scope][whole ? 0 : index % UG_LANES])
            return true;
    }
    return false;
}

bool ug_happens_before(const struct ug_ordering *ordering, struct ug_record earlier, uint32_t lane)
{
    const struct ug_now *now = ordering->log->now;
    uint32_t shift = ordering->thread_shift, index = earlier.thread & ((1U << shift) - 1);
    if (earlier.thread >> shift != now->block)
        return was_handed_off(ordering, earlier, UG_DEVICE_WIDE);
    if (earlier.time < ug_block_order(ordering)->barrier)
        return true;
    if (index / UG_LANES == now->warp &&
        earlier.time < synced_with(ug_warp_order(ordering), lane, index % UG_LANES))
        return true;
    return was_handed_off(ordering, earlier, UG_BLOCK_WIDE);
}
