/* reference/check/race.c: finds two accesses to the same bytes that nothing orders.
 *
 * Each cell keeps its last write, two reads and two atomics. Of two, the first is the latest, and
 * the second is from the thread that was hardest to synchronise with. */
#include <stdlib.h>

#include "reference/check/order.h"
#include "reference/check/report.h"

enum plane { WRITES, READS, FAR_READS, ATOMICS, FAR_ATOMICS, PLANES };
enum { MAX_CELL_SHIFT = 4, FIRST_NOTE_BYTES = 1 << 12, SPARE_NOTE_BYTES = 1 << 20 };

/* A warp's read that raced with nothing. It is entered in the cells only if a write comes before
 * the next launch or barrier does, which for most data never happens. */
struct note {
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

struct access {
    struct ug_machine *m;
    const struct ug_region *region;
    struct ug_shadow *shadow;
    int kind;
    uint32_t first_thread, time;
    uint32_t horizon; /* whatever came before this is ordered */
    uint32_t barrier, thread_shift;
    uint64_t size;
};

void ug_shadow_free(struct ug_shadow *shadow)
{
    for (int plane = 0; shadow && plane < PLANES; plane++)
        free(shadow->planes[plane]);
    free(shadow ? shadow->notes : NULL);
    free(shadow);
}

static struct ug_record *new_plane(struct ug_machine *m, const struct ug_storage *storage,
                                   unsigned shift)
{
    return ug_zeroed(m, storage->size >> shift, sizeof(struct ug_record));
}

static struct ug_shadow *shadow_of(struct ug_machine *m, struct ug_storage *storage, unsigned shift)
{
    struct ug_shadow *shadow = storage->shadow;
    if (!shadow && (shadow = storage->shadow = ug_zeroed(m, 0, sizeof *shadow)))
        shadow->shift = shift;
    if (!shadow || shift >= shadow->shift)
        return shadow;
    for (int plane = 0; plane < PLANES; plane++) {
        struct ug_record *coarse = shadow->planes[plane];
        struct ug_record *fine = shadow->planes[plane] =
            coarse ? new_plane(m, storage, shift) : NULL;
        for (uint64_t cell = 0; fine && cell <= storage->size >> shift; cell++)
            if (coarse[cell >> (shadow->shift - shift)].time >= m->races->launch_start)
                fine[cell] = coarse[cell >> (shadow->shift - shift)];
        free(coarse);
    }
    shadow->shift = shift;
    return m->failed ? NULL : shadow;
}

static struct ug_record *writable(const struct access *access, enum plane plane)
{
    struct ug_shadow *shadow = access->shadow;
    if (!shadow->planes[plane])
        shadow->planes[plane] = new_plane(access->m, access->region->storage, shadow->shift);
    shadow->latest[plane] = UG_MAX(shadow->latest[plane], access->time);
    return shadow->planes[plane];
}

static int kind_of(const struct ug_machine *m, struct ug_record record)
{
    return (int)(m->races->meanings.items[record.time] % UG_ACCESS_KINDS);
}

static uint32_t site_of(const struct ug_machine *m, struct ug_record record)
{
    return m->races->meanings.items[record.time] / UG_ACCESS_KINDS;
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
UG_INLINE int distance_to(const struct access *access, struct ug_record record, uint32_t thread)
{
    uint32_t apart = record.thread ^ thread;
    if (record.time < access->horizon || !apart)
        return 0;
    return apart >> access->thread_shift   ? 3
           : record.time < access->barrier ? 0
           : apart < UG_LANES              ? 1
                                           : 2;
}

static void describe(const struct access *access, struct ug_finding *finding,
                     struct ug_record earlier, uint32_t lane, uint64_t cell)
{
    static const char *const others[] = {"", "another thread of the same warp",
                                         "another warp of the same block", "another block"};
    struct ug_machine *m = access->m;
    struct ug_arena *arena = &m->run->arena;
    uint32_t sites[] = {ug_site_now(m), site_of(m, earlier)}, shift = access->thread_shift;
    int kinds[] = {access->kind, kind_of(m, earlier)},
        distance = distance_to(access, earlier, access->first_thread + lane);
    struct ug_thread threads[] = {ug_thread_now(m, lane),
                                  {earlier.thread >> shift, earlier.thread & ((1U << shift) - 1)}};
    /* The finding is at a write, and at the plain one if there is a choice. */
    int first = !is_write(kinds[0]) ||
                (kinds[0] != UG_WRITE && (kinds[1] == UG_WRITE || kinds[1] == UG_SAME_WRITE));
    const char *element = ug_name_cell(m, access->region, (int64_t)(cell << access->shadow->shift),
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
        ug_finding_note(arena, finding, label_of(kinds[k ^ first]),
                        ug_place_of(m, sites[k ^ first]), "%s",
                        ug_name_thread(m, threads[k ^ first]));
    finding->place = finding->notes.items[0].place;
    ug_blame_lane(m, finding, lane);
    ug_locate_thread(m, threads[first], finding->block, finding->thread);
}

/* Of all the races between two lines, the one shown is between the threads farthest apart: a fix
 * for that one covers the rest. */
static void report(const struct access *access, enum ug_cause cause, struct ug_record earlier,
                   uint32_t lane, uint64_t cell)
{
    struct ug_machine *m = access->m;
    uint32_t site = ug_site_now(m);
    struct ug_finding *fresh = ug_is_news(m, cause, site, site_of(m, earlier))
                                   ? ug_report(m, cause, site, "%s", "")
                                   : NULL;
    struct ug_finding *wider =
        ug_outreach(m, distance_to(access, earlier, access->first_thread + lane));
    if (fresh || wider)
        describe(access, fresh ? fresh : wider, earlier, lane, cell);
}

UG_INLINE bool is_unordered(const struct access *access, enum plane plane, uint64_t cell,
                            uint32_t lane)
{
    const struct ug_shadow *shadow = access->shadow;
    return shadow->latest[plane] >= access->horizon &&
           distance_to(access, shadow->planes[plane][cell], access->first_thread + lane) &&
           !ug_happens_before(access->m, shadow->planes[plane][cell], lane);
}

static bool wrote_the_same(const struct access *access, uint64_t offset, uint32_t lane)
{
    const struct ug_warp_order *order = access->m->warp->order;
    for (uint32_t k = 0; k < UG_MIN(order->same_write_count, UG_REMEMBERED_WRITES); k++)
        if (order->same_writes[k][lane] == access->region->base + offset)
            return true;
    return false;
}

/* An atomic whose result was used has seen all earlier ones at its address. */
static void check_atomics(const struct access *access, uint64_t cell, uint32_t lane)
{
    bool is_atomic = access->kind != UG_READ && access->kind != UG_WRITE;
    for (enum plane plane = ATOMICS; plane <= FAR_ATOMICS && access->shadow->planes[plane];
         plane++) {
        struct ug_record earlier = access->shadow->planes[plane][cell];
        int kind = kind_of(access->m, earlier);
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
static bool check_cell(const struct access *access, uint64_t offset, uint64_t cell, uint32_t lane,
                       bool unchanged)
{
    struct ug_record *const *planes = access->shadow->planes;
    if (is_unordered(access, WRITES, cell, lane)) {
        struct ug_record earlier = planes[WRITES][cell];
        if (access->kind == UG_WRITE && unchanged) {
            report(access, UG_CAUSE_SAME_VALUE, earlier, lane, cell);
            return true;
        }
        if (access->kind != UG_READ || kind_of(access->m, earlier) != UG_SAME_WRITE ||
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

UG_INLINE void remember(const struct access *access, struct ug_record *near, enum plane far_plane,
                        uint64_t cell, uint32_t thread)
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
UG_INLINE bool write_row(const struct access *access, const uint64_t offsets[])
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

static void record_writes(const struct access *access, uint32_t mask, const uint64_t offsets[],
                          uint32_t unchanged)
{
    struct ug_machine *m = access->m;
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
                record.time = ug_stamp(m, UG_SAME_WRITE);
                repeats = true;
            }
            writes[cell] = record;
        }
    if (!repeats)
        return;
    access->shadow->latest[WRITES] = UG_MAX(shadow->latest[WRITES], ug_stamp(m, UG_SAME_WRITE));
    uint64_t *addresses =
        m->warp->order->same_writes[m->warp->order->same_write_count++ % UG_REMEMBERED_WRITES];
    for (uint32_t lane = 0; lane < UG_LANES; lane++)
        addresses[lane] = mask >> lane & 1 ? access->region->base + offsets[lane] : 0;
}

static bool read_may_race(const struct access *access)
{
    return access->kind != UG_READ || access->shadow->latest[WRITES] >= access->horizon ||
           access->shadow->latest[ATOMICS] >= access->horizon;
}

static void record_reads(const struct access *access, uint32_t mask, const uint64_t offsets[])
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

static void enter_notes(struct access access)
{
    struct ug_shadow *shadow = access.shadow;
    uint64_t row[UG_LANES];
    access.kind = UG_READ;
    for (size_t at = 0; at < shadow->noted;) {
        const struct note *note = (const struct note *)(shadow->notes + at);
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
UG_INLINE bool take_note(const struct access *access, uint32_t mask, const uint64_t offsets[])
{
    struct ug_shadow *shadow = access->shadow;
    uint32_t count = is_a_row(mask, offsets, access->size) ? 1 : UG_LANES;
    size_t needed = shadow->noted + sizeof(struct note) + count * sizeof *offsets;
    if (needed > shadow->room) {
        size_t room = UG_MAX(2 * shadow->room, FIRST_NOTE_BYTES);
        char *notes = room <= 4 * access->region->size + SPARE_NOTE_BYTES
                          ? realloc(shadow->notes, room)
                          : NULL;
        if (!notes)
            return false;
        shadow->notes = notes;
        shadow->room = room;
    }
    struct note *note = (struct note *)(shadow->notes + shadow->noted);
    *note = (struct note){access->first_thread,   access->time, access->barrier, mask,
                          (uint32_t)access->size, count};
    note->offsets[0] = offsets[0];
    if (count > 1)
        memcpy(note->offsets, offsets, UG_LANES * sizeof *offsets);
    shadow->noted = needed;
    shadow->last_note = access->time;
    return true;
}

UG_VECTORISED void ug_races_access(struct ug_machine *m, const struct ug_region *region,
                                   enum ug_access kind, uint32_t mask, const uint64_t offsets[],
                                   uint64_t size, uint32_t unchanged)
{
    struct ug_storage *storage = region->storage;
    const struct ug_block *block = m->warp->block;
    uint64_t boundaries = size | 1U << MAX_CELL_SHIFT;
    if (storage->is_constant || storage->is_reserved)
        return;
    UG_EACH_LANE (lane, m->insn->op > UG_OP_ATOMIC || (m->insn->flags & UG_UNALIGNED) ? mask : 0)
        boundaries |= offsets[lane];
    uint32_t shift = m->races->thread_shift;
    struct access access = {m,
                            region,
                            shadow_of(m, storage, __builtin_ctzll(boundaries)),
                            kind,
                            (uint32_t)block->ordinal << shift | m->warp->index * UG_LANES,
                            .horizon =
                                storage->is_shared ? block->order->barrier : m->races->launch_start,
                            .barrier = block->order->barrier,
                            .thread_shift = shift,
                            .size = size};
    if (!access.shadow)
        return;
    if (kind == UG_ATOMIC_WRITE)
        access.kind = m->insn->flags & UG_BLOCK_SCOPE ? UG_BLOCK_ATOMIC
                      : m->insn->flags & UG_OBSERVED  ? UG_OBSERVED_ATOMIC
                                                      : access.kind;
    access.time = ug_stamp(m, access.kind);
    if (access.shadow->last_note < access.horizon)
        access.shadow->noted = 0;
    if (!read_may_race(&access) && m->insn->op == UG_OP_LOAD && take_note(&access, mask, offsets))
        return;
    enter_notes(access);
    if (kind != UG_WRITE)
        record_reads(&access, mask, offsets);
    else if (!is_a_row(mask, offsets, size) || !write_row(&access, offsets))
        record_writes(&access, mask, offsets, unchanged);
}
