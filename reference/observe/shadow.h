/* reference/observe/shadow.h: the accesses that each cell of an area has had in this launch.
 *
 * A cell keeps its last write, two reads and two atomics. Of two, the first is the latest, and the
 * second is from the thread that was hardest to synchronise with. That is all that barriers need. A
 * kernel with finer order also has lists of the others. */
#pragma once
#include "reference/observe/order.h"

enum ug_plane {
    UG_WRITES,
    UG_READS,
    UG_FAR_READS,
    UG_MORE_READS, /* of the last, `thread` is the head of a list */
    UG_ATOMICS,
    UG_FAR_ATOMICS,
    UG_MORE_ATOMICS,
    UG_CACHED_READS, /* through the read-only cache */
    UG_PLANES
};

/* Cells are as large as the accesses so far allow. A plane is made when first needed. */
struct ug_shadow {
    struct ug_record *planes[UG_PLANES];
    uint32_t latest[UG_PLANES]; /* times */
    uint64_t size;              /* its area's */
    unsigned shift;
    uint32_t last_pending,
        last_unlisted; /* times: of an asynchronous copy; of one that no list kept */
    char *notes;
    size_t noted, room; /* bytes */
    uint32_t last_note; /* its time */
};

struct ug_listed {
    struct ug_record record;
    uint32_t next; /* from 1 */
};

struct ug_race_finder {
    struct ug_ordering ordering;
    struct ug_kept shadows;
    UG_LIST(struct ug_listed) listed; /* of this launch */
    uint64_t walked;                  /* steps along those lists */
    bool has_hand_offs;   /* this launch has had an atomic that could take a lock or a flag */
    struct ug_kept warps; /* ug_warp_memory, by slot and warp */
};

/* One access by a warp, as it is checked. */
struct ug_visit {
    struct ug_race_finder *finder;
    const struct ug_area *area;
    struct ug_shadow *shadow;
    int kind;
    bool is_cached;
    uint32_t first_thread, time;
    uint32_t horizon; /* whatever came before this is ordered */
    uint32_t barrier, thread_shift;
    uint64_t size;
};

/* With cells of at most 2^`shift` bytes. NULL if the run had to stop. */
struct ug_shadow *ug_shadow_of(struct ug_race_finder *finder, const struct ug_area *area,
                               unsigned shift);
void ug_shadow_free(struct ug_shadow *shadow);
struct ug_record *ug_new_plane(const struct ug_visit *visit, enum ug_plane plane);
/* Keeps a record that the two nearest planes have no room for. */
void ug_list_record(const struct ug_visit *visit, enum ug_plane plane, uint64_t cell,
                    struct ug_record record);

/* For writing to. NULL if the run had to stop. */
static inline struct ug_record *ug_plane(const struct ug_visit *visit, enum ug_plane plane)
{
    struct ug_shadow *shadow = visit->shadow;
    shadow->latest[plane] = UG_MAX(shadow->latest[plane], visit->time);
    return shadow->planes[plane] ? shadow->planes[plane] : ug_new_plane(visit, plane);
}

static inline bool ug_has_any(const struct ug_visit *visit, enum ug_plane plane)
{
    return visit->shadow->latest[plane] >= visit->horizon;
}

enum { UG_IN_WARP = 1, UG_ACROSS_WARPS, UG_ACROSS_BLOCKS };

/* One of those; or 0 if a launch, a barrier or the thread itself orders the two. */
UG_INLINE int ug_distance_to(const struct ug_visit *visit, struct ug_record record, uint32_t thread)
{
    uint32_t apart = record.thread ^ thread;
    if (record.time < visit->horizon || !apart)
        return 0;
    return apart >> visit->thread_shift   ? UG_ACROSS_BLOCKS
           : record.time < visit->barrier ? 0
           : apart < UG_LANES             ? UG_IN_WARP
                                          : UG_ACROSS_WARPS;
}
