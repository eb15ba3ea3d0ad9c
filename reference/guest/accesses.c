#include "reference/guest/accesses.h"

#include <sys/mman.h>

#include "reference/exec/faults.h"
#include "reference/exec/storage.h"
#include "reference/guest/areas.h"
#include "reference/guest/shadow.h"

/* How far an index may be from the filler, and still be taken to come from it. */
enum { NEAR_FILLER = 1 << 20 };

/* The other slots of `origins` are an outer call's, or that of one which was jumped out of. */
static __thread struct {
    const struct ug_hook_site *call;
    uint32_t pointers; /* as bits, among its arguments */
} noted __attribute__((tls_model("initial-exec")));

static void report_unwritten_address(const char *what, bool writes)
{
    struct ug_log *log = &ug_guest.device.log;
    ug_guest_machine()->status.stopped = ug_guest_machine()->status.faulted = true;
    if (ug_is_news(log, UG_CAUSE_UNINITIALISED, ug_guest.line.site, ug_guest.line.site))
        ug_report(log, UG_CAUSE_UNINITIALISED, ug_guest.line.site,
                  "memory is %s through %s that nothing has set", writes ? "written" : "read", what)
            ->hint = "give it a value where it is declared or allocated";
}

static void report_device_address(uint64_t address, bool writes)
{
    if ((uint32_t)(address >> 32) - UG_HOOK_FILLER + 1 <= 2) {
        report_unwritten_address("a pointer", writes);
        return;
    }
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

static bool is_near_filler(int64_t offset, uint64_t unit)
{
    uint32_t index = (uint32_t)(offset / (int64_t)unit);
    return index - UG_HOOK_FILLER + NEAR_FILLER < 2 * NEAR_FILLER;
}

static void report_outside(struct ug_area area, const void *address, uint64_t size, bool writes,
                           bool is_copy)
{
    struct ug_machine *m = ug_guest_machine();
    size_t before = m->run->findings.count;
    if (!is_copy && !area.object.element_size)
        area.object.element_size = (uint32_t)size;
    if (!is_copy &&
        is_near_filler((int64_t)((uintptr_t)address - area.base), area.object.element_size)) {
        report_unwritten_address("an index", writes);
        return;
    }
    ug_raise(m, &(struct ug_fault){UG_FAULT_OUTSIDE, 0, &area, (uintptr_t)address, size, writes});
    if (!is_copy && !area.is_freed && m->run->findings.count > before)
        m->run->findings.items[before].hint =
            "guard the access, or check the index and the size of the array";
}

static bool is_mapped(const void *address)
{
    return msync((char *)address - (uintptr_t)address % UG_PAGE, 1, MS_ASYNC) == 0;
}

/* Code may reach one block by its distance from another object, or keep a pointer far before an
 * array whose indices start high. So what lies in a block is no fault, whatever the pointer was. */
bool ug_may_leave(struct ug_hook_site *site, const struct ug_hook_object *object,
                  const void *address, uint64_t size, bool writes)
{
    if (!size || ug_block_holding(address, size))
        return true;
    const void *start = (const void *)object->start; // NOLINT(performance-no-int-to-ptr)
    const struct ug_heap_block *block = ug_block_near(start);
    bool is_variable = object->element_size;
    if (!is_variable && ug_is_hosts(address) && !ug_is_heaps(address) && is_mapped(address))
        return true;
    block = block ? block : ug_block_near(address);
    bool is_copy = site == __ulp_thread.call;
    ug_guest.line.site = ug_line_of(ug_statement_of(site));
    if (is_variable)
        report_outside(ug_area_of_variable(object), address, size, writes, is_copy);
    else if (!ug_is_hosts(address))
        report_device_address((uintptr_t)address, writes);
    else if (block)
        report_outside(ug_area_of_block(block), address, size, writes, is_copy);
    else
        ug_raise(ug_guest_machine(),
                 &(struct ug_fault){UG_FAULT_STRAY, 0, NULL, (uintptr_t)address, size, writes});
    return false;
}

void ug_note_arguments(const struct ug_hook_value *arguments, uint32_t count)
{
    noted.call = __ulp_thread.call;
    noted.pointers = 0;
    for (uint32_t k = 0; k < count && k < UG_HOOK_PASSED; k++)
        noted.pointers |= (uint32_t)(arguments[k].type == UG_HOOK_POINTER) << k;
}

const struct ug_hook_object *ug_object_passed(const void *pointer)
{
    for (uint32_t left = noted.call == __ulp_thread.call ? noted.pointers : 0; left;
         left &= left - 1) {
        const struct ug_hook_origin *origin = &__ulp_thread.origins[__builtin_ctz(left)];
        if (origin->key == ~(uintptr_t)pointer)
            return origin->object;
    }
    return NULL;
}

static bool stays_within(struct ug_hook_site *site, const void *address, uint64_t size, bool writes)
{
    const struct ug_hook_object *object = ug_object_passed(address);
    uintptr_t at = (uintptr_t)address;
    object = object ? object : ug_object_at(address);
    return (at >= object->start && at <= object->end && size <= object->end - at) ||
           ug_may_leave(site, object, address, size, writes);
}

bool ug_host_touches(struct ug_hook_site *site, const void *address, uint64_t size, bool writes)
{
    ug_guest.last_site = site;
    if (site == __ulp_thread.call && size && !stays_within(site, address, size, writes))
        return false;
    if (writes && ug_guest.brief.job && ug_guest_machine()->audience.hears_host_stores) {
        ug_guest.line.site = ug_line_of(ug_statement_of(site));
        ug_announce_store(address, size);
    }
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

bool ug_block_around(uint64_t *address, uint64_t *size)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const struct ug_heap_block *block = ug_block_holding((const void *)*address, 1);
    if (!block)
        return false;
    *address = block->object.start;
    *size = block->size;
    return true;
}

uint64_t ug_guest_room(const void *address)
{
    uintptr_t at = (uintptr_t)address;
    const struct ug_hook_object *object = ug_object_passed(address);
    if (!object || !object->element_size || ug_is_heaps(address))
        object = ug_is_heaps(address) ? ug_object_at(address) : NULL;
    return !object ? UINT64_MAX : at >= object->start && at < object->end ? object->end - at : 0;
}
