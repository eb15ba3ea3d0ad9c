#include "reference/cudart/mappings.h"

#include <sys/mman.h>

#include "reference/exec/storage.h"

enum { PAGE = 4096, MARGIN = 16 * PAGE };

/* From the highest address down, which is the order that mmap gives them in. */
static UG_LIST(struct ug_mapping *) mappings;

static uint64_t margin_of(const struct ug_mapping *mapping)
{
    return mapping->is_registered ? 0 : MARGIN;
}

/* How many start at `end` or later. */
static size_t count_from(uint64_t end)
{
    size_t low = 0, high = mappings.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (mappings.items[middle]->start - margin_of(mappings.items[middle]) >= end)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct ug_mapping *ug_mapping_within(uint64_t start, uint64_t end)
{
    size_t k = count_from(end);
    struct ug_mapping *mapping = k < mappings.count ? mappings.items[k] : NULL;
    return mapping && start < mapping->start + mapping->size + margin_of(mapping) ? mapping : NULL;
}

static struct ug_mapping *add(struct ug_mapping mapping)
{
    mapping.site = ug_api.site;
    mapping.base = mapping.start / 4 * 4;
    mapping.changed_from = mapping.is_registered ? 0 : UINT64_MAX;
    mapping.changed_to = mapping.is_registered ? UINT64_MAX : 0;
    if (!mapping.is_variable) {
        mapping.mirror =
            ug_emulator_allocate(ug_rt.device, mapping.start + mapping.size - mapping.base);
        if (!mapping.mirror)
            return NULL;
        struct ug_storage *storage = ug_allocation_at(ug_rt.m, mapping.mirror);
        storage->area.object.name = mapping.name;
        storage->fill = 0;
    }
    size_t k = count_from(mapping.start);
    UG_PUSH(&ug_rt.arena, mappings, NULL);
    memmove(mappings.items + k + 1, mappings.items + k, (mappings.count - 1 - k) * sizeof(void *));
    uint64_t watched = mapping.is_registered ? 0 : PAGE;
    ug_guest_watch(ug_pointer(mapping.start - watched), mapping.size + 2 * watched);
    return mappings.items[k] = ug_copy(&ug_rt.arena, &mapping, sizeof mapping);
}

struct ug_mapping *ug_new_mapping(enum ug_memory_kind kind, uint64_t size, const char *name,
                                  uint64_t mirror)
{
    char *pages = size > UG_LARGEST_ALLOCATION
                      ? MAP_FAILED
                      : mmap(NULL, size + 2UL * MARGIN, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    return add((struct ug_mapping){(uintptr_t)pages + MARGIN, size, kind, .is_variable = mirror,
                                   .name = name, .mirror = mirror});
}

struct ug_mapping *ug_map_registered(uint64_t start, uint64_t size, const char *name)
{
    return add((struct ug_mapping){start, size, UG_PINNED, .is_registered = true, .name = name});
}

void ug_end_mapping(struct ug_mapping *mapping)
{
    ug_emulator_free(ug_rt.device, mapping->mirror);
    mapping->is_freed = true;
    mapping->site = ug_api.site;
    if (mapping->is_registered) {
        size_t k = count_from(mapping->start + 1);
        memmove(mappings.items + k, mappings.items + k + 1,
                (--mappings.count - k) * sizeof(void *));
        return;
    }
    ug_guest_move(ug_pointer(mapping->start), NULL, mapping->size);
    madvise(ug_pointer(mapping->start), mapping->size, MADV_DONTNEED);
}

void ug_end_mappings(void)
{
    for (size_t k = mappings.count; k--;)
        if (!mappings.items[k]->is_freed && !mappings.items[k]->is_variable)
            ug_end_mapping(mappings.items[k]);
}

bool ug_is_host_memory(uint64_t start, uint64_t size)
{
    return size < UG_HOST_ADDRESSES &&
           msync(ug_pointer(start / PAGE * PAGE), start % PAGE + size, MS_ASYNC) == 0;
}
