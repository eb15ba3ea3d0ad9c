/* reference/check/order.h: which accesses of a launch happen before which.
 *
 * Time is one counter. Every synchronisation advances it, so an access came before a barrier,
 * __syncwarp or fence exactly if its time is lower. Each time also stands for one line and one
 * kind of access, which keeps the record of an access to eight bytes. */
#pragma once
#include "reference/check/check.h"

struct ug_record {
    uint32_t thread; /* its block's ordinal, shifted, and its index */
    uint32_t time;
};

/* More kinds, after those of enum ug_access. */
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
};

struct ug_races {
    UG_LIST(uint32_t) meanings; /* by time: site * UG_ACCESS_KINDS + kind */
    uint32_t *times;            /* by meaning */
    uint32_t last_event, launch_start, thread_shift;
    uint64_t serial;
    struct ug_arena hand_offs; /* of this launch */
    struct ug_dictionary address_numbers, publisher_numbers;
    UG_LIST(uint64_t) address_filters;
    UG_LIST(struct ug_published) published;
};

/* What a warp, or a whole block, has made visible through fences and atomics. */
struct ug_published {
    struct ug_seen first;
    uint32_t before[UG_SCOPES][UG_LANES];
};

/* The time of an access of this kind by the present instruction. */
uint32_t ug_stamp(struct ug_machine *m, int kind);
/* Whether an access by another thread of this launch happens before what the lane does now. */
bool ug_happens_before(const struct ug_machine *m, struct ug_record earlier, uint32_t lane);
