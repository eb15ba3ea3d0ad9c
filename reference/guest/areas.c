#include "reference/guest/areas.h"

#include <malloc.h>
#include <search.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "reference/exec/faults.h"

/* glibc's blocks are multiples of 16 bytes, of which 8 lie between one's room and the next's. */
enum { GRAIN = 16, HEADER = 8, LEAST_ROOM = 24 };
enum { GUARD = 1 << 30, RECENT = 8 };

struct host_area {
    uintptr_t from, to; /* the addresses that nothing else can have */
    struct ug_area area;
    size_t room;       /* of a block, as malloc_usable_size gave it */
    uint64_t stand_in; /* the allocation that checkers know it as; 0 until they need one */
};

static void *areas;
static struct host_area *recent[RECENT];

/* Those that overlap are equal. */
static int by_address(const void *a, const void *b)
{
    const struct host_area *left = a, *right = b;
    return (left->from >= right->to) - (right->from >= left->to);
}

static struct host_area *area_in(uintptr_t from, uintptr_t to)
{
    static unsigned oldest;
    for (size_t k = 0; k < RECENT; k++)
        if (recent[k] && from < recent[k]->to && to > recent[k]->from)
            return recent[k];
    struct host_area **found = tfind(&(struct host_area){from, to}, &areas, by_address);
    return found ? recent[oldest++ % RECENT] = *found : NULL;
}

static struct host_area *area_at(const void *address)
{
    return area_in((uintptr_t)address, (uintptr_t)address + 1);
}

static void drop(struct host_area *host)
{
    ug_free_memory(ug_guest_machine(), host->stand_in);
    memset(recent, 0, sizeof recent);
    tdelete(host, &areas, by_address);
    free(host);
}

/* A library may have freed what lay there, with no hook. */
static void add(struct host_area fresh)
{
    for (struct host_area *old; (old = area_in(fresh.from, fresh.to));)
        drop(old);
    struct host_area *host = ug_zeroed(&ug_guest_machine()->now, 0, sizeof *host);
    if (!host)
        return;
    *host = fresh;
    if (!tsearch(host, &areas, by_address))
        free(host);
}

void *ug_map_buffer(uint64_t placed)
{
    struct ug_machine *m = ug_guest_machine();
    struct ug_area area = ug_allocation_at(m, placed)->area;
    uint64_t size = area.object.size, whole = size + 2 * (uint64_t)GUARD;
    char *all = mmap(NULL, whole, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (all == MAP_FAILED || mprotect(all + GUARD, size, PROT_READ | PROT_WRITE) != 0) {
        ug_out_of_memory(&m->now);
        return NULL;
    }
    area.base = (uintptr_t)all + GUARD;
    add((struct host_area){(uintptr_t)all, (uintptr_t)all + whole, area, .stand_in = placed});
    return all + GUARD;
}

void ug_add_area(const void *start, uint64_t size)
{
    uintptr_t at = (uintptr_t)start;
    uint64_t room = UG_MAX((size + HEADER + GRAIN - 1) / GRAIN * GRAIN - HEADER, LEAST_ROOM);
    add((struct host_area){at - HEADER / 2,
                           at + room + HEADER / 2,
                           {{.size = size}, .base = at, .site = ug_callers_line()},
                           malloc_usable_size((void *)start)});
}

void ug_drop_area(const void *start)
{
    struct host_area *host = area_at(start);
    if (host && !host->area.buffer)
        drop(host);
}

static bool holds(const struct host_area *host, const void *address, uint64_t size)
{
    uint64_t whole = host->area.object.size;
    return size <= whole && (uintptr_t)address - host->area.base <= whole - size;
}

const struct ug_area *ug_area_holding(const void *address)
{
    const struct host_area *host = area_at(address);
    return host && holds(host, address, 1) ? &host->area : NULL;
}

/* NULL if the run had to stop. It is valid until the next allocation. */
static const struct ug_area *as_announced(struct host_area *host)
{
    if (!host->stand_in)
        host->stand_in = ug_allocate(ug_guest_machine(), host->area.object.size, UG_ON_HOST);
    const struct ug_storage *storage = ug_allocation_at(ug_guest_machine(), host->stand_in);
    return storage ? &storage->area : NULL;
}

static void announce_store(struct host_area *host, const void *address, uint64_t size)
{
    uint64_t offsets[UG_LANES] = {(uintptr_t)address - host->area.base};
    const struct ug_area *area = as_announced(host);
    if (area)
        ug_announce_access(ug_guest_machine(),
                           &(struct ug_access){area, UG_WRITE, 1, offsets, size, .is_copy = true});
}

/* Libraries grow and free blocks of text behind our back. */
static bool is_certain(const struct host_area *host, uint64_t size)
{
    void *start = (void *)host->area.base; // NOLINT(performance-no-int-to-ptr)
    return host->area.buffer || (size > 1 && malloc_usable_size(start) == host->room);
}

static void report(const struct ug_hook_site *site, struct ug_area area, const void *address,
                   uint64_t size, bool writes)
{
    struct ug_machine *m = ug_guest_machine();
    size_t before = m->run->findings.count;
    bool is_scalar = site->type <= UG_HOOK_POINTER && size == ug_size_of_hook(site->type);
    if (is_scalar && !area.buffer)
        area.object.element_size = (uint32_t)size;
    ug_raise(m, &(struct ug_fault){UG_FAULT_OUTSIDE, 0, &area, (uintptr_t)address, size, writes});
    if (is_scalar && m->run->findings.count > before)
        m->run->findings.items[before].hint = "check the index and the size of the array";
    m->status.stopped = m->status.faulted = true;
}

bool ug_stays_in_area(struct ug_hook_site *site, const void *address, uint64_t size, bool writes)
{
    struct host_area *host = area_at(address);
    if (!host)
        return true;
    ug_guest.line.site = ug_line_of(ug_statement_of(site));
    if (holds(host, address, size)) {
        if (writes && ug_guest_machine()->audience.hears_host_stores)
            announce_store(host, address, size);
        return true;
    }
    if (!is_certain(host, size))
        return true;
    report(site, host->area, address, size, writes);
    return false;
}

void ug_announce_copy(const void *host, const struct ug_reached *device, uint64_t size,
                      bool is_upload)
{
    struct ug_machine *m = ug_guest_machine();
    struct host_area *near = m->audience.hears_host_stores ? area_at(host) : NULL;
    if (!near || !holds(near, host, size))
        return;
    struct ug_area far = device->storage->area;
    uint64_t offset = (uintptr_t)host - near->area.base;
    const struct ug_area *area = as_announced(near);
    if (area && is_upload) {
        UG_ANNOUNCE(m->audience, copy, &far, device->offset, area, offset, size);
    } else if (area) {
        announce_store(near, host, size);
        UG_ANNOUNCE(m->audience, copy, area, offset, &far, device->offset, size);
    }
}

void ug_announce_move(const void *to, const void *from, uint64_t size)
{
    struct ug_machine *m = ug_guest_machine();
    const struct host_area *source = m->audience.hears_host_stores ? area_at(from) : NULL;
    const struct host_area *target = source && source->stand_in ? area_at(to) : NULL;
    if (target && target->stand_in && holds(source, from, size) && holds(target, to, size))
        UG_ANNOUNCE(m->audience, copy, &ug_allocation_at(m, target->stand_in)->area,
                    (uintptr_t)to - target->area.base, &ug_allocation_at(m, source->stand_in)->area,
                    (uintptr_t)from - source->area.base, size);
}
