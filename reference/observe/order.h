/* reference/observe/order.h: which accesses of a launch happen before which.
 *
 * Time is one counter. Every synchronisation advances it, so an access came before a barrier,
 * __syncwarp or fence exactly if its time is lower. Each time also stands for one line and one
 * kind of access, which keeps the record of an access to eight bytes. */
#pragma once
#include "reference/observe/log.h"

struct ug_record {
    uint32_t thread; /* its block's ordinal, shifted, and its index */
    uint32_t time;
};

/* More kinds, after those of enum ug_access_kind. */
enum {
    UG_SAME_WRITE = UG_ATOMIC_WRITE + 1, /* other threads wrote the same value at the same time */
    UG_OBSERVED_ATOMIC,
    UG_BLOCK_ATOMIC,
    UG_ACCESS_KINDS = 8,
};

enum ug_scope { UG_BLOCK_WIDE, UG_DEVICE_WIDE, UG_SCOPES };
enum { UG_REMEMBERED_WRITES = 4 };

/* The hand-offs that some threads have seen: the last one, and a Bloom filter of their addresses.
 */
struct ug_seen {
    uint64_t serial, addresses;
};

struct ug_warp_order {
    uint32_t synced_all;                 /* the last __syncwarp of every lane */
    uint32_t synced[UG_LANES][UG_LANES]; /* [a][b]: b's accesses before this are before a's next */
    bool has_partial_syncs;
    uint32_t fenced_lanes, fenced[UG_SCOPES][UG_LANES];
    uint32_t fenced_barrier[UG_SCOPES]; /* the block's last barrier before a fence of this warp */
    struct ug_seen seen;
    uint64_t same_writes[UG_REMEMBERED_WRITES][UG_LANES]; /* addresses */
    uint32_t same_write_count;
};

struct ug_block_order {
    uint32_t barrier;
    bool has_fenced[UG_SCOPES];
    uint32_t fenced[UG_SCOPES]; /* the last barrier that followed a fence */
    struct ug_seen seen;
    struct ug_warp_order *warps[32];
};

struct ug_ordering {
    struct ug_log *log;
    struct ug_kept blocks;      /* by slot */
    UG_LIST(uint32_t) meanings; /* by time: site * UG_ACCESS_KINDS + kind */
    uint32_t *times;            /* by meaning */
    uint32_t last_event, launch_start, thread_shift;
    struct ug_hand_offs { /* of this launch */
        struct ug_arena arena;
        uint64_t serial;
        struct ug_dictionary address_numbers, publisher_numbers;
        UG_LIST(uint64_t) address_filters;
        UG_LIST(struct ug_published) published;
    } handed;
};

/* What a warp, or a whole block, has made visible through fences and atomics. */
struct ug_published {
    struct ug_seen first;
    uint32_t before[UG_SCOPES][UG_LANES];
};

static inline struct ug_block_order *ug_block_order(const struct ug_ordering *ordering)
{
    return ordering->blocks.items[ordering->log->now->slot];
}

static inline struct ug_warp_order *ug_warp_order(const struct ug_ordering *ordering)
{
    return ug_block_order(ordering)->warps[ordering->log->now->warp];
}

/* The events that order accesses. `self` starts with a ug_ordering. */
void ug_order_launch_begins(void *self);
void ug_order_launch_ends(void *self);
void ug_order_block_begins(void *self);
void ug_order_barrier(void *self, struct ug_position first, uint32_t absent);
void ug_order_warp_sync(void *self, uint32_t members);
void ug_order_fence(void *self, uint32_t mask);
/* An atomic access publishes what its thread has fenced, and sees what others have published. */
void ug_order_hand_off(struct ug_ordering *ordering, const struct ug_access *access);

/* The time of an access of this kind by the present instruction. */
uint32_t ug_stamp(struct ug_ordering *ordering, int kind);
/* Whether an access by another thread of this launch happens before what the lane does now. */
bool ug_happens_before(const struct ug_ordering *ordering, struct ug_record earlier, uint32_t lane);
