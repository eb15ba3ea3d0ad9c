/* reference/observe/race.c: finds two accesses to the same bytes that nothing orders.
 *
 * Each cell keeps its last write, two reads and two atomics. Of two, the first is the latest, and
 * the second is from the thread that was hardest to synchronise with. */
#include <stdlib.h>

#include "reference/observe/names.h"
#include "reference/observe/order.h"

enum plane { WRITES, READS, FAR_READS, ATOMICS, FAR_ATOMICS, PLANES };
enum { MAX_CELL_SHIFT = 4, FIRST_NOTE_BYTES = 1 << 12, SPARE_NOTE_BYTES = 1 << 20 };

/* A warp's read that raced with nothing. It is entered in the cells only if a write comes before
 * the next launch or barrier does, which for most data never happens. */
struct read_note {
    uint32_t first_thread, time, barrier, mask;
    uint32_t size, count; /* a count of 1 stands for a whole warp in a row */
    uint64_t offsets[];
};

/* Cells are as large as the accesses so far allow. A plane is made when first needed. */
struct ug_shadow {
    struct ug_record *planes[PLANES];
    uint32_t latest[PLANES];
    unsigned shift;
    char *notes;
    size_t noted, room; /* bytes */
    uint32_t last_note; /* its time */
};

struct checked_access {
    struct ug_ordering *ordering;
    const struct ug_area *area;
    struct ug_shadow *shadow;
    int kind;
    uint32_t first_thread, time;
    uint32_t horizon; /* whatever came before this is ordered */
    uint32_t barrier, thread_shift;
    uint64_t size;
};

struct race_finder {
    struct ug_ordering ordering;
    struct ug_kept shadows;
};

static void free_shadow(struct ug_shadow *shadow)
{
    for (int plane = 0; shadow && plane < PLANES; plane++)
        free(shadow->planes[plane]);
    free(shadow ? shadow->notes : NULL);
    free(shadow);
}

static struct ug_record *new_plane(const struct ug_log *log, const struct ug_area *area,
                                   unsigned shift)
{
    return ug_zeroed(log->now, area->object.size >> shift, sizeof(struct ug_record));
}

UG_INLINE struct ug_shadow *shadow_of(struct race_finder *finder, const struct ug_area *area,
                                      unsigned shift)
{
    struct ug_log *log = finder->ordering.log;
    void **kept = ug_kept_at(log, &finder->shadows, area->id);
    struct ug_shadow *shadow = *kept;
    if (!shadow && (shadow = *kept = ug_zeroed(log->now, 0, sizeof *shadow)))
        shadow->shift = shift;
    if (!shadow || shift >= shadow->shift)
        return shadow;
    for (int plane = 0; plane < PLANES; plane++) {
        struct ug_record *coarse = shadow->planes[plane];
        struct ug_record *fine = shadow->planes[plane] =
            coarse ? new_plane(log, area, shift) : NULL;
        for (uint64_t cell = 0; fine && cell <= area->object.size >> shift; cell++)
            if (coarse[cell >> (shadow->shift - shift)].time >= finder->ordering.launch_start)
                fine[cell] = coarse[cell >> (shadow->shift - shift)];
        free(coarse);
    }
    shadow->shift = shift;
    return log->now->status->failed ? NULL : shadow;
}

static struct ug_record *writable(const struct checked_access *access, enum plane plane)
{
    struct ug_shadow *shadow = access->shadow;
    if (!shadow->planes[plane])
        shadow->planes[plane] = new_plane(access->ordering->log, access->area, shadow->shift);
    shadow->latest[plane] = UG_MAX(shadow->latest[plane], access->time);
    return shadow->planes[plane];
}

static int kind_of(const struct ug_ordering *ordering, struct ug_record record)
{
    return (int)(ordering->meanings.items[record.time] % UG_ACCESS_KINDS);
}

static uint32_t site_of(const struct ug_ordering *ordering, struct ug_record record)
{
    return ordering->meanings.items[record.time] / UG_ACCESS_KINDS;
}

static bool is_write(int kind)
{
    return kind != UG_READ && kind != UG_ATOMIC_READ;
}

static const char *label_of(int kind)
{
    return kind == UG_READ                             ? "read"
           : kind == UG_WRITE || kind == UG_SAME_WRITE ? "write"
                                                       : "atomic";
}

static const char *verb_of(int kind)
{
    return !is_write(kind)                             ? "read"
           : kind == UG_WRITE || kind == UG_SAME_WRITE ? "written"
                                                       : "updated atomically";
}

static const char *usual_fix(int distance, const int kinds[2], bool same_line)
{
    bool both_write = is_write(kinds[0]) && is_write(kinds[1]);
    if (kinds[0] == UG_BLOCK_ATOMIC || kinds[1] == UG_BLOCK_ATOMIC)
        return "an atomic of block scope is not atomic between blocks: drop the _block suffix";
    if (both_write && same_line)
        return "give each thread an element of its own, or update it with an atomic such as "
               "atomicAdd";
    if (distance == 3)
        return "__syncthreads() does not order blocks: write to a second buffer, split the kernel "
               "into "
               "two launches, or use atomics";
    return distance == 2
               ? "put __syncthreads() between the two accesses, or use an atomic if both update it"
               : "the lanes of a warp need not run in step: put __syncwarp() or __syncthreads() "
                 "between the two";
}

/* 0 if ordered by a launch, a barrier or the thread itself; then 1 within a warp, 2 within a block,
 * and 3. */
UG_INLINE int distance_to(const struct checked_access *access, struct ug_record record,
                          uint32_t thread)
{
    uint32_t apart = record.thread ^ thread;
    if (record.time < access->horizon || !apart)
        return 0;
    return apart >> access->thread_shift   ? 3
           : record.time < access->barrier ? 0
           : apart < UG_LANES              ? 1
                                           : 2;
}

static void describe(const struct checked_access *access, struct ug_finding *finding,
                     struct ug_record earlier, uint32_t lane, uint64_t cell)
{
    static const char *const others[] = {"", "another thread of the same warp",
                                         "another warp of the same block", "another block"};
    struct ug_log *log = access->ordering->log;
    struct ug_arena *arena = &log->run->arena;
    uint32_t sites[] = {ug_site_now(log->now), site_of(access->ordering, earlier)},
             shift = access->thread_shift;
    int kinds[] = {access->kind, kind_of(access->ordering, earlier)},
        distance = distance_to(access, earlier, access->first_thread + lane);
    struct ug_thread threads[] = {ug_thread_now(log->now, lane),
                                  {earlier.thread >> shift, earlier.thread & ((1U << shift) - 1)}};
    /* The finding is at a write, and at the plain one if there is a choice. */
    int first = !is_write(kinds[0]) ||
                (kinds[0] != UG_WRITE && (kinds[1] == UG_WRITE || kinds[1] == UG_SAME_WRITE));
    const char *element = ug_name_cell(log, access->area, (int64_t)(cell << access->shadow->shift),
                                       (unsigned)UG_MIN(access->size, 8U), finding);
    if (finding->cause == UG_CAUSE_SAME_VALUE) {
        finding->message = ug_format(
            arena, "several threads store the same value in %s, with nothing to order them",
            element);
        finding->hint =
            "harmless while the values agree; one thread, or an atomic, would make it certain";
    } else {
        finding->message =
            ug_format(arena, "%s is %s here and %s by %s, with nothing to order the two", element,
                      verb_of(kinds[first]), verb_of(kinds[!first]), others[distance]);
        finding->hint = usual_fix(distance, kinds, sites[0] == sites[1]);
    }
    for (int k = 0; k < 2; k++)
        ug_note_thread(log, finding, label_of(kinds[k ^ first]), sites[k ^ first],
                       threads[k ^ first]);
    finding->place = finding->notes.items[0].place;
    ug_blame_lane(log, finding, lane);
    ug_locate_thread(log, threads[first], finding->block, finding->thread);
}

/* Of all the races between two lines, the one shown is between the threads farthest apart: a fix
 * for that one covers the rest. */
static void report(const struct checked_access *access, enum ug_cause cause,
                   struct ug_record earlier, uint32_t lane, uint64_t cell)
{
    struct ug_log *log = access->ordering->log;
    uint32_t site = ug_site_now(log->now);
    struct ug_finding *fresh = ug_is_news(log, cause, site, site_of(access->ordering, earlier))
                                   ? ug_report(log, cause, site, "%s", "")
                                   : NULL;
    struct ug_finding *wider =
        ug_outreach(log, distance_to(access, earlier, access->first_thread + lane));
    if (fresh || wider)
        describe(access, fresh ? fresh : wider, earlier, lane, cell);
}

UG_INLINE bool is_unordered(const struct checked_access *access, enum plane plane, uint64_t cell,
                            uint32_t lane)
{
    const struct ug_shadow *shadow = access->shadow;
    return shadow->latest[plane] >= access->horizon &&
           distance_to(access, shadow->planes[plane][cell], access->first_thread + lane) &&
           !ug_happens_before(access->ordering, shadow->planes[plane][cell], lane);
}

static bool wrote_the_same(const struct checked_access *access, uint64_t offset, uint32_t lane)
{
    const struct ug_warp_order *order = ug_warp_order(access->ordering);
    for (uint32_t k = 0; k < UG_MIN(order->same_write_count, UG_REMEMBERED_WRITES); k++)
        if (order->same_writes[k][lane] == access->area->base + offset)
            return true;
    return false;
}

/* An atomic whose result was used has seen all earlier ones at its address. */
static void check_atomics(const struct checked_access *access, uint64_t cell, uint32_t lane)
{
    bool is_atomic = access->kind != UG_READ && access->kind != UG_WRITE;
    for (enum plane plane = ATOMICS; plane <= FAR_ATOMICS && access->shadow->planes[plane];
         plane++) {
        struct ug_record earlier = access->shadow->planes[plane][cell];
        int kind = kind_of(access->ordering, earlier);
        if (!is_unordered(access, plane, cell, lane)) {
            if (kind == UG_OBSERVED_ATOMIC || kind == UG_ATOMIC_READ)
                return;
            continue;
        }
        bool is_out_of_scope = (kind == UG_BLOCK_ATOMIC || access->kind == UG_BLOCK_ATOMIC) &&
                               distance_to(access, earlier, access->first_thread + lane) == 3;
        if ((is_write(kind) || is_write(access->kind)) && (!is_atomic || is_out_of_scope))
            report(access, UG_CAUSE_RACE, earlier, lane, cell);
    }
}

/* True for a write of the value that another thread has just written. */
static bool check_cell(const struct checked_access *access, uint64_t offset, uint64_t cell,
                       uint32_t lane, bool unchanged)
{
    struct ug_record *const *planes = access->shadow->planes;
    if (is_unordered(access, WRITES, cell, lane)) {
        struct ug_record earlier = planes[WRITES][cell];
        if (access->kind == UG_WRITE && unchanged) {
            report(access, UG_CAUSE_SAME_VALUE, earlier, lane, cell);
            return true;
        }
        if (access->kind != UG_READ || kind_of(access->ordering, earlier) != UG_SAME_WRITE ||
            !wrote_the_same(access, offset, lane))
            report(access, UG_CAUSE_RACE, earlier, lane, cell);
    }
    for (enum plane plane = READS; plane <= FAR_READS && is_write(access->kind); plane++)
        if (is_unordered(access, plane, cell, lane))
            report(access, UG_CAUSE_RACE, planes[plane][cell], lane, cell);
    if (access->shadow->latest[ATOMICS] >= access->horizon)
        check_atomics(access, cell, lane);
    return false;
}

UG_INLINE void remember(const struct checked_access *access, struct ug_record *near,
                        enum plane far_plane, uint64_t cell, uint32_t thread)
{
    int distance = distance_to(access, near[cell], thread);
    if (distance) {
        struct ug_shadow *shadow = access->shadow;
        struct ug_record *far = shadow->latest[far_plane] == access->time
                                    ? shadow->planes[far_plane]
                                    : writable(access, far_plane);
        if (far && distance >= distance_to(access, far[cell], thread))
            far[cell] = near[cell];
    }
    near[cell] = (struct ug_record){thread, access->time};
}

UG_INLINE bool is_a_row(uint32_t mask, const uint64_t offsets[], uint64_t size)
{
    uint64_t scattered = 0;
    for (uint64_t lane = 0; mask == UINT32_MAX && lane < UG_LANES; lane++)
        scattered |= offsets[lane] ^ (offsets[0] + lane * size);
    return mask == UINT32_MAX && !scattered;
}

/* The usual write: a whole warp's, to consecutive cells that no other thread has touched. */
UG_INLINE bool write_row(const struct checked_access *access, const uint64_t offsets[])
{
    const struct ug_shadow *shadow = access->shadow;
    if (shadow->latest[READS] >= access->horizon || shadow->latest[ATOMICS] >= access->horizon ||
        access->size >> shadow->shift != 1 || !writable(access, WRITES))
        return false;
    struct ug_record *row = shadow->planes[WRITES] + (offsets[0] >> shadow->shift);
    uint32_t touched = 0, thread = access->first_thread, horizon = access->horizon,
             time = access->time;
    for (uint32_t lane = 0; lane < UG_LANES; lane++)
        touched |= (row[lane].time >= horizon) & (row[lane].thread != thread + lane);
    for (uint32_t lane = 0; !touched && lane < UG_LANES; lane++)
        row[lane] = (struct ug_record){thread + lane, time};
    return !touched;
}

static void record_writes(const struct checked_access *access, uint32_t mask,
                          const uint64_t offsets[], uint32_t unchanged)
{
    const struct ug_shadow *shadow = access->shadow;
    struct ug_record *writes = writable(access, WRITES);
    bool alone =
             shadow->latest[READS] < access->horizon && shadow->latest[ATOMICS] < access->horizon,
         repeats = false;
    uint64_t cells = access->size >> shadow->shift;
    UG_EACH_LANE (lane, writes ? mask : 0)
        for (uint64_t cell = offsets[lane] >> shadow->shift, end = cell + cells; cell < end;
             cell++) {
            struct ug_record record = {access->first_thread + lane, access->time};
            if ((!alone || distance_to(access, writes[cell], record.thread)) &&
                check_cell(access, offsets[lane], cell, lane, unchanged >> lane & 1)) {
                record.time = ug_stamp(access->ordering, UG_SAME_WRITE);
                repeats = true;
            }
            writes[cell] = record;
        }
    if (!repeats)
        return;
    access->shadow->latest[WRITES] =
        UG_MAX(shadow->latest[WRITES], ug_stamp(access->ordering, UG_SAME_WRITE));
    uint64_t *addresses = ug_warp_order(access->ordering)
                              ->same_writes[ug_warp_order(access->ordering)->same_write_count++ %
                                            UG_REMEMBERED_WRITES];
    for (uint32_t lane = 0; lane < UG_LANES; lane++)
        addresses[lane] = mask >> lane & 1 ? access->area->base + offsets[lane] : 0;
}

static bool read_may_race(const struct checked_access *access)
{
    return access->kind != UG_READ || access->shadow->latest[WRITES] >= access->horizon ||
           access->shadow->latest[ATOMICS] >= access->horizon;
}

static void record_reads(const struct checked_access *access, uint32_t mask,
                         const uint64_t offsets[])
{
    const struct ug_shadow *shadow = access->shadow;
    enum plane plane = access->kind == UG_READ ? READS : ATOMICS;
    struct ug_record *near = writable(access, plane);
    bool may_race = read_may_race(access);
    uint64_t cells = access->size >> shadow->shift;
    UG_EACH_LANE (lane, near ? mask : 0)
        for (uint64_t cell = offsets[lane] >> shadow->shift, end = cell + cells; cell < end;
             cell++) {
            if (may_race)
                check_cell(access, offsets[lane], cell, lane, false);
            remember(access, near, plane + 1, cell, access->first_thread + lane);
        }
}

static void enter_notes(struct checked_access access)
{
    struct ug_shadow *shadow = access.shadow;
    uint64_t row[UG_LANES];
    access.kind = UG_READ;
    for (size_t at = 0; at < shadow->noted;) {
        const struct read_note *note = (const struct read_note *)(shadow->notes + at);
        at += sizeof *note + note->count * sizeof *note->offsets;
        for (uint64_t lane = 0; note->count == 1 && lane < UG_LANES; lane++)
            row[lane] = note->offsets[0] + lane * note->size;
        access.first_thread = note->first_thread;
        access.time = note->time;
        access.barrier = note->barrier;
        access.size = note->size;
        record_reads(&access, note->mask, note->count == 1 ? row : note->offsets);
    }
    shadow->noted = 0;
}

/* Notes may take about as much memory as the cells would. */
UG_INLINE bool take_note(const struct checked_access *access, uint32_t mask,
                         const uint64_t offsets[])
{
    struct ug_shadow *shadow = access->shadow;
    uint32_t count = is_a_row(mask, offsets, access->size) ? 1 : UG_LANES;
    size_t needed = shadow->noted + sizeof(struct read_note) + count * sizeof *offsets;
    if (needed > shadow->room) {
        size_t room = UG_MAX(2 * shadow->room, FIRST_NOTE_BYTES);
        char *notes = room <= 4 * access->area->object.size + SPARE_NOTE_BYTES
                          ? realloc(shadow->notes, room)
                          : NULL;
        if (!notes)
            return false;
        shadow->notes = notes;
        shadow->room = room;
    }
    struct read_note *note = (struct read_note *)(shadow->notes + shadow->noted);
    *note = (struct read_note){access->first_thread,   access->time, access->barrier, mask,
                               (uint32_t)access->size, count};
    note->offsets[0] = offsets[0];
    if (count > 1)
        memcpy(note->offsets, offsets, UG_LANES * sizeof *offsets);
    shadow->noted = needed;
    shadow->last_note = access->time;
    return true;
}

UG_INLINE void check_access(struct race_finder *finder, const struct ug_access *event)
{
    struct ug_ordering *ordering = &finder->ordering;
    const struct ug_now *now = ordering->log->now;
    const uint64_t *offsets = event->offsets;
    uint64_t boundaries = event->size | 1U << MAX_CELL_SHIFT;
    uint32_t mask = event->mask, flags = now->insn->flags,
             barrier = ug_block_order(ordering)->barrier;
    UG_EACH_LANE (lane, event->is_copy || (flags & UG_UNALIGNED) ? mask : 0)
        boundaries |= offsets[lane];
    struct checked_access access = {
        ordering,
        event->area,
        shadow_of(finder, event->area, __builtin_ctzll(boundaries)),
        event->kind,
        (uint32_t)now->block << ordering->thread_shift | now->warp * UG_LANES,
        .horizon = event->area->is_shared ? barrier : ordering->launch_start,
        barrier,
        ordering->thread_shift,
        event->size};
    if (!access.shadow)
        return;
    if (event->kind == UG_ATOMIC_WRITE)
        access.kind = flags & UG_BLOCK_SCOPE ? UG_BLOCK_ATOMIC
                      : flags & UG_OBSERVED  ? UG_OBSERVED_ATOMIC
                                             : access.kind;
    access.time = ug_stamp(ordering, access.kind);
    if (access.shadow->last_note < access.horizon)
        access.shadow->noted = 0;
    bool may_hurry = !event->is_copy && !ordering->log->options->plain;
    if (may_hurry && !read_may_race(&access) && take_note(&access, mask, offsets))
        return;
    enter_notes(access);
    if (event->kind != UG_WRITE)
        record_reads(&access, mask, offsets);
    else if (!may_hurry || !is_a_row(mask, offsets, event->size) || !write_row(&access, offsets))
        record_writes(&access, mask, offsets, event->unchanged);
}

/* An update has seen what was published at its address by the time that it writes. */
UG_VECTORISED static void hear_access(void *self, const struct ug_access *event)
{
    struct race_finder *finder = self;
    bool updates = finder->ordering.log->now->insn->op == UG_OP_ATOMIC;
    if (updates)
        ug_order_hand_off(&finder->ordering, event);
    if (!event->area->is_constant && !event->area->is_reserved)
        check_access(finder, event);
    if (!updates && event->kind >= UG_ATOMIC_READ)
        ug_order_hand_off(&finder->ordering, event);
}

static void release(void *self, const struct ug_area *area)
{
    struct race_finder *finder = self;
    void **kept = ug_kept_at(finder->ordering.log, &finder->shadows, area->id);
    free_shadow(*kept);
    *kept = NULL;
}

static void release_all(void *self)
{
    struct race_finder *finder = self;
    UG_EACH (kept, finder->shadows)
        free_shadow(*kept);
    finder->shadows = (struct ug_kept){0};
}

/* Between launches the cells hold nothing that matters, and an output needs the room. */
static void make_room(void *self, UG_UNUSED const struct ug_area *area, UG_UNUSED uint64_t start,
                      UG_UNUSED const struct ug_view *view)
{
    release_all(self);
}

const struct ug_checker ug_races = {ug_is_checked,
                                    sizeof(struct race_finder),
                                    {ug_order_launch_begins, ug_order_launch_ends,
                                     ug_order_block_begins, hear_access, .release = release,
                                     ug_order_barrier, ug_order_warp_sync, ug_order_fence,
                                     .output = make_room, .close = release_all}};
