#include "reference/guest/accesses.h"

#include <malloc.h>
#include <search.h>
#include <stdlib.h>

#include "reference/exec/storage.h"
#include "reference/guest/areas.h"
#include "reference/guest/shadow.h"

/* malloc rounds a large block up to whole pages. */
enum { MOST_ARGUMENTS = 8, MOST_SLACK = 2 * UG_PAGE };

struct block {
    uintptr_t start;
    uint64_t size;
};

static void *blocks;
static __thread struct block extents[MOST_ARGUMENTS] __attribute__((tls_model("initial-exec")));
static __thread const struct ug_hook_site *extents_of __attribute__((tls_model("initial-exec")));

static void report_device_address(uint64_t address, bool writes)
{
    struct ug_machine *m = ug_guest_machine();
    struct ug_log *log = &ug_guest.device.log;
    const struct ug_storage *storage =
        ug_allocation_at(m, ug_allocation_address(address >> UG_ALLOCATION_SHIFT));
    const char *name = storage ? storage->area.object.name : NULL;
    m->status.stopped = m->status.faulted = true;
    if (!ug_is_news(log, UG_CAUSE_OUT_OF_BOUNDS, ug_guest.line.site, 0))
        return;
    struct ug_finding *finding = ug_report(log, UG_CAUSE_OUT_OF_BOUNDS, ug_guest.line.site,
                                           "the host %s %s%s", writes ? "writes" : "reads",
                                           !storage ? "through a stray pointer"
                                           : name   ? name
                                                    : "memory",
                                           !storage ? ""
                                           : name   ? ", which is in the device's memory"
                                                    : " of the device's");
    if (!storage)
        return;
    finding->buffer = name;
    ug_finding_note(&log->run->arena, finding, "allocated", ug_place_of_line(storage->area.site),
                    "on the device");
    finding->hint = "copy it with cudaMemcpy, or allocate it with cudaMallocManaged";
}

bool ug_host_touches(struct ug_hook_site *site, const void *address, uint64_t size, bool writes)
{
    ug_guest.last_site = site;
    if (ug_guest.brief.job && size && !ug_stays_in_area(site, address, size, writes))
        return false;
    if (ug_guest.hears_touch)
        ug_guest.hears_touch(address, size, writes);
    if (!size ||
        (ug_is_hosts(address) && !(ug_guest.tenant.touches && ug_is_watched(address, size))))
        return true;
    ug_guest.line.site = ug_line_of(ug_statement_of(site));
    if (!ug_is_hosts(address)) {
        report_device_address((uintptr_t)address, writes);
        return false;
    }
    ug_guest.tenant.touches(address, size, writes);
    return true;
}

/* Blocks that overlap are equal. */
static int by_address(const void *a, const void *b)
{
    const struct block *left = a, *right = b;
    return (left->start >= right->start + right->size) - (right->start >= left->start + left->size);
}

static struct block *block_in(struct block wanted)
{
    struct block **found = tfind(&wanted, &blocks, by_address);
    return found ? *found : NULL;
}

static void forget_all_in(struct block stretch)
{
    for (struct block *old; (old = block_in(stretch));) {
        tdelete(old, &blocks, by_address);
        free(old);
    }
}

void ug_note_block(const void *start, uint64_t size)
{
    if (start && size && ug_guest.brief.job)
        ug_add_area(start, size);
    if (!start || !size || !ug_guest.brief.options.check)
        return;
    struct block *block = ug_zeroed(&ug_guest_machine()->now, 0, sizeof *block);
    if (!block)
        return;
    *block = (struct block){(uintptr_t)start, size};
    forget_all_in(*block);
    if (!tsearch(block, &blocks, by_address))
        free(block);
}

void ug_forget_block(const void *start)
{
    ug_drop_area(start);
    forget_all_in((struct block){(uintptr_t)start, 1});
}

void ug_note_extents(const struct ug_hook_value *arguments, uint32_t count)
{
    extents_of = __ulp_thread.call;
    for (uint32_t k = 0; k < MOST_ARGUMENTS; k++)
        extents[k] = k < count && arguments[k].type == UG_HOOK_POINTER
                         ? (struct block){arguments[k].bits, arguments[k].extent}
                         : (struct block){0};
}

/* A library may have freed a block with no hook, and made a larger one there. */
bool ug_block_around(uint64_t *address, uint64_t *size)
{
    const struct block *block = block_in((struct block){*address, 1});
    if (!block)
        return false;
    size_t usable = malloc_usable_size((void *)block->start); // NOLINT(performance-no-int-to-ptr)
    *address = block->start;
    *size = block->size;
    return usable >= block->size &&
           usable - block->size < (block->size < MOST_SLACK ? 64 : MOST_SLACK);
}

uint64_t ug_guest_room(const void *address)
{
    uintptr_t at = (uintptr_t)address;
    for (size_t k = 0; extents_of == __ulp_thread.call && k < MOST_ARGUMENTS; k++)
        if (at && extents[k].start == at && extents[k].size != UINT64_MAX)
            return extents[k].size;
    const struct ug_area *area = ug_area_holding(address);
    if (area && area->buffer)
        return area->base + area->object.size - at;
    uint64_t start = at, size;
    return ug_block_around(&start, &size) ? start + size - at : UINT64_MAX;
}
