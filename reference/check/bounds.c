/* reference/check/bounds.c: says what is wrong with an access that was refused. */
#include "reference/check/check.h"

static struct ug_finding *report_stray(struct ug_machine *m, uint64_t address, const char *verb)
{
    uint32_t site = ug_site_now(m);
    uint64_t number = address >> UG_ALLOCATION_SHIFT;
    struct ug_storage *storage =
        number && number < m->allocations.count ? &m->allocations.items[number] : NULL;
    struct ug_finding *finding;
    if (storage && storage->is_constant) {
        finding =
            ug_report(m, UG_CAUSE_OUT_OF_BOUNDS, site,
                      "%s is constant memory, and a kernel writes to it", storage->object.name);
        finding->hint = "set it from the host with cudaMemcpyToSymbol, or make it __device__";
    } else if (storage || address >> UG_KIND_SHIFT == UG_AT_HOST_STACK) {
        struct ug_region region = {storage, storage ? &storage->object : NULL};
        finding =
            ug_report(m, UG_CAUSE_OUT_OF_BOUNDS, site, "%s is host memory, and is %s by a kernel",
                      storage ? ug_name_object(m, &region) : "a local variable of the host", verb);
        finding->hint = "copy it to memory from cudaMalloc, and pass the kernel that pointer";
    } else {
        finding = ug_report(m, UG_CAUSE_OUT_OF_BOUNDS, site, "memory is %s through %s", verb,
                            address < 1U << 30 ? "a null pointer"
                                               : "a pointer that points into no object");
        finding->hint =
            "check that the pointer is set, and that its index neither wraps nor is garbage";
    }
    return finding;
}

static struct ug_finding *report_outside(struct ug_machine *m, const struct ug_region *region,
                                         int64_t offset, uint64_t size, const char *verb)
{
    const struct ug_storage *storage = region->storage;
    uint32_t site = ug_site_now(m);
    bool is_access = m->insn->op >= UG_OP_LOAD && m->insn->op <= UG_OP_ATOMIC;
    unsigned unit = is_access ? ug_types[m->insn->type].size : 1;
    unit = region->object->element_size ? region->object->element_size : unit;
    bool fits = offset >= 0 && size <= region->size && (uint64_t)offset <= region->size - size;
    /* Of several elements, name the first that is outside. */
    offset = offset >= 0 && !fits && !storage->is_freed
                 ? UG_MAX(offset, (int64_t)(region->size / unit * unit))
                 : offset;
    struct ug_finding named = {0}, *finding;
    const char *element = ug_name_cell(m, region, offset, unit, &named);
    if (storage->is_freed) {
        finding = ug_report(m, UG_CAUSE_OUT_OF_BOUNDS, site, "%s is %s after it was freed", element,
                            verb);
        finding->hint = "free it only after its last use";
    } else if (fits) {
        finding = ug_report(m, UG_CAUSE_OUT_OF_BOUNDS, site,
                            "%s is %s as %lu bytes, but its address is not a multiple of %lu",
                            element, verb, size, size);
        finding->hint =
            "a GPU faults on a misaligned access: align the start, or use a narrower type";
    } else {
        bool is_dynamic =
            storage->is_shared && region->base << 32 >> 32 == ug_shared_address(UG_DYNAMIC_SHARED);
        finding = ug_report(m, UG_CAUSE_OUT_OF_BOUNDS, site, "%s is %s, but %s has %s%lu element%s",
                            element, verb, region->object->name ? region->object->name : "it",
                            offset < 0 ? "" : "only ", region->size / unit,
                            region->size / unit == 1 ? "" : "s");
        finding->hint =
            is_dynamic
                ? "the launch's third argument is the size of dynamic shared memory, in bytes"
            : is_access ? "guard the access, or check the index and the size of the array"
                        : "the size of a copy is in bytes: check it against both ends";
    }
    finding->buffer = named.buffer;
    finding->index = named.index;
    return finding;
}

void ug_report_bad_access(struct ug_machine *m, uint32_t lane, uint64_t address, uint64_t size,
                          bool writes)
{
    if (m->failed)
        return;
    uint32_t site = ug_site_now(m);
    /* An address made from unwritten data has been reported as that. */
    bool is_garbage =
        m->checks && m->insn->op <= UG_OP_ATOMIC && ug_get(m->frame, m->insn->a, lane).tag;
    if (!is_garbage && ug_is_news(m, UG_CAUSE_OUT_OF_BOUNDS, site, site)) {
        struct ug_region region = ug_resolve(m, address, writes);
        const char *verb = writes ? "written" : "read";
        struct ug_finding *finding =
            region.storage
                ? report_outside(m, &region, (int64_t)(address - region.base), size, verb)
                : report_stray(m, address, verb);
        if (m->warp->block)
            ug_finding_note(&m->run->arena, finding, writes ? "write" : "read",
                            ug_place_of(m, site), "%s", ug_name_thread(m, ug_thread_now(m, lane)));
        ug_blame_lane(m, finding, lane);
    }
    ug_fault(m);
}
