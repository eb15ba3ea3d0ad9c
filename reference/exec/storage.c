/* reference/exec/storage.c: allocations, and which one an address means. */
#include <stdlib.h>

#include "reference/check/check.h"
#include "reference/exec/crew.h"

enum {
    /* Numbers are reused only after this many, so that a use after free is nearly always seen. */
    FRESH_NUMBERS = 1 << 16,
    REUSE_SEARCH = 64,
    MAX_GIBIBYTES = 32,
};

void *ug_zeroed(struct ug_machine *m, size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory)
        ug_give_up(m, UG_CAUSE_LIMIT, "out of memory: try a smaller size, or `small`");
    return memory;
}

bool ug_provide(struct ug_machine *m, struct ug_storage *storage, uint64_t size)
{
    if (size > (uint64_t)MAX_GIBIBYTES << 30 || m->allocated_bytes > (uint64_t)MAX_GIBIBYTES
                                                                         << 30) {
        ug_give_up(m, UG_CAUSE_LIMIT, "allocating %lu bytes passes the executor's limit of %d GiB",
                   size, MAX_GIBIBYTES);
        return false;
    }
    storage->bytes = ug_zeroed(m, size + sizeof(uint64_t), 1);
    storage->size = storage->writable_size = storage->bytes ? size : 0;
    storage->is_borrowed = false;
    m->allocated_bytes += storage->size;
    return storage->bytes;
}

static size_t new_number(struct ug_machine *m)
{
    size_t first = m->program->variables.count, count = m->allocations.count;
    for (int tries = 0; count >= first + FRESH_NUMBERS && tries < REUSE_SEARCH; tries++) {
        size_t number = first + m->next_reuse++ % (count - first);
        if (m->allocations.items[number].is_freed)
            return number;
    }
    if (count == UG_MAX_ALLOCATIONS) {
        ug_give_up(m, UG_CAUSE_LIMIT, "more than %d allocations are live", UG_MAX_ALLOCATIONS);
        return 0;
    }
    UG_PUSH(&m->arena, m->allocations, (struct ug_storage){0});
    return count;
}

uint64_t ug_lend(struct ug_machine *m, const void *bytes, uint64_t size, enum ug_owner owner)
{
    size_t number = new_number(m);
    if (!number)
        return 0;
    m->allocations.items[number] =
        (struct ug_storage){(uint8_t *)bytes,    .size = size,        .owner = owner,
                            .is_borrowed = true, .object.size = size, .site = ug_site_now(m)};
    return ug_allocation_address(number);
}

uint64_t ug_allocate(struct ug_machine *m, uint64_t size, enum ug_owner owner)
{
    uint64_t address = ug_lend(m, NULL, size, owner);
    struct ug_storage *storage = ug_allocation_at(m, address);
    if (!storage || !ug_provide(m, storage, size))
        return 0;
    storage->fill = m->checks ? UG_FRESH_WORD : 0;
    return address;
}

struct ug_storage *ug_allocation_at(struct ug_machine *m, uint64_t address)
{
    uint64_t number = address >> UG_ALLOCATION_SHIFT;
    bool exists =
        number && number < m->allocations.count && address == ug_allocation_address(number);
    return exists ? &m->allocations.items[number] : NULL;
}

void ug_release(struct ug_machine *m, struct ug_storage *storage)
{
    if (!storage->is_borrowed)
        free(storage->bytes);
    m->allocated_bytes -= UG_MIN(storage->writable_size, m->allocated_bytes);
    free(storage->tags);
    free(storage->store_sites);
    ug_shadow_free(storage->shadow);
    *storage = (struct ug_storage){.is_freed = true,
                                   .owner = storage->owner,
                                   .object = storage->object,
                                   .site = storage->site};
}

/* Other workers may go on reading meanwhile, from either copy. */
static bool take_copy(struct ug_machine *m, struct ug_storage *storage)
{
    struct ug_storage copy = {0};
    ug_lock_memory(m);
    if (storage->is_borrowed && ug_provide(m, &copy, storage->size)) {
        memcpy(copy.bytes, storage->bytes, storage->size);
        storage->writable_size = storage->size;
        __atomic_store_n(&storage->bytes, copy.bytes, __ATOMIC_RELEASE);
        __atomic_store_n(&storage->is_borrowed, false, __ATOMIC_RELEASE);
    }
    ug_unlock_memory(m);
    return !storage->is_borrowed;
}

static struct ug_region resolve_allocation(struct ug_machine *m, uint64_t address, bool writes)
{
    uint64_t number = address >> UG_ALLOCATION_SHIFT;
    if (!number || number >= m->allocations.count)
        return (struct ug_region){0};
    struct ug_storage *storage = &m->allocations.items[number];
    if (m->warp->block && (!(storage->owner & UG_ON_DEVICE) || (writes && storage->is_constant)))
        return (struct ug_region){0};
    if (writes && __atomic_load_n(&storage->is_borrowed, __ATOMIC_ACQUIRE) &&
        !take_copy(m, storage))
        return (struct ug_region){0};
    return (struct ug_region){storage, &storage->object, ug_allocation_address(number),
                              storage->size};
}

static struct ug_region resolve_shared(struct ug_machine *m, uint64_t address)
{
    struct ug_block *block = m->warp->block;
    uint64_t variable = (address - ug_kind_bits(UG_AT_SHARED)) >> UG_SHARED_SHIFT;
    if (!block || !variable || variable >= m->program->shared.count)
        return (struct ug_region){0};
    struct ug_storage *storage = &block->shared[variable];
    if (!block->shared_in_use[variable]) {
        struct ug_object object = m->program->shared.items[variable];
        object.size = variable == UG_DYNAMIC_SHARED ? m->launch->dynamic_shared : object.size;
        if (!storage->bytes || storage->size != object.size) {
            ug_release(m, storage);
            *storage =
                (struct ug_storage){.is_shared = true, .owner = UG_ON_DEVICE, .object = object};
            if (!ug_provide(m, storage, object.size))
                return (struct ug_region){0};
        }
        memset(storage->bytes, 0, storage->size);
        storage->is_reserved = variable == UG_RESERVED_SHARED;
        ug_fill_tags(m, storage, 0, (storage->size + 3) & ~3ULL,
                     m->checks && !storage->is_reserved ? UG_FRESH_WORD : 0);
        block->shared_in_use[variable] = true;
    }
    return (struct ug_region){storage, &storage->object,
                              ug_kind_bits(UG_AT_SHARED) | ug_shared_address(variable),
                              storage->size};
}

static struct ug_region resolve_local(struct ug_machine *m, uint64_t address)
{
    uint64_t object = address >> UG_OBJECT_SHIFT & (UG_MAX_OBJECTS - 1);
    uint64_t position = (address & ((1ULL << UG_OBJECT_SHIFT) - 1)) >> UG_POSITION_SHIFT << 4;
    struct ug_warp *warp = m->warp;
    if (object >= m->program->locals.count ||
        position + m->program->locals.items[object].size > warp->stack_stride)
        return (struct ug_region){0};
    return (struct ug_region){&warp->stack,
                              &m->program->locals.items[object],
                              ug_local_address(address >> UG_KIND_SHIFT, object, position),
                              m->program->locals.items[object].size,
                              position,
                              warp->stack_stride};
}

struct ug_region ug_resolve(struct ug_machine *m, uint64_t address, bool writes)
{
    uint64_t kind = address >> UG_KIND_SHIFT;
    if (kind == UG_AT_ALLOCATION)
        return resolve_allocation(m, address, writes);
    if (kind == UG_AT_SHARED)
        return resolve_shared(m, address);
    if (kind == (m->warp->block ? UG_AT_LOCAL : UG_AT_HOST_STACK))
        return resolve_local(m, address);
    return (struct ug_region){0};
}
