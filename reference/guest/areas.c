#include "reference/guest/areas.h"

/* As cudaMalloc's. */
enum { BUFFER_ALIGNMENT = 256 };

void *ug_map_buffer(uint64_t placed)
{
    struct ug_machine *m = ug_guest_machine();
    uint64_t size = ug_allocation_at(m, placed)->area.object.size;
    struct ug_heap_block *block = ug_new_block(size, BUFFER_ALIGNMENT, 0);
    if (!block) {
        ug_out_of_memory(&m->now);
        return NULL;
    }
    block->stand_in = placed;
    ug_fill_with_zeros(ug_block_start(block), size);
    return ug_block_start(block);
}

/* NULL unless it is one of the case's buffers. */
static const struct ug_area *buffer_of(const struct ug_heap_block *block)
{
    const struct ug_storage *storage =
        block->stand_in ? ug_allocation_at(ug_guest_machine(), block->stand_in) : NULL;
    return storage && storage->area.buffer ? &storage->area : NULL;
}

void ug_release_area(struct ug_heap_block *block)
{
    if (!block->stand_in || buffer_of(block))
        return;
    ug_free_memory(ug_guest_machine(), block->stand_in);
    block->stand_in = 0;
}

struct ug_area ug_area_of_block(const struct ug_heap_block *block)
{
    const struct ug_area *buffer = buffer_of(block);
    struct ug_area area = buffer ? *buffer : (struct ug_area){.site = block->line};
    area.object.size = block->size;
    area.base = block->object.start;
    area.is_freed = block->is_freed;
    return area;
}

struct ug_area ug_area_of_variable(const struct ug_hook_object *variable)
{
    return (struct ug_area){
        {variable->name, variable->end - variable->start, (uint32_t)variable->element_size},
        .base = variable->start,
        .is_local = true};
}

static struct ug_heap_block *announced_block(const void *address, uint64_t size)
{
    bool is_heard = ug_guest.brief.job && ug_guest_machine()->audience.hears_host_stores;
    return is_heard && size ? ug_block_holding(address, size) : NULL;
}

/* NULL if the run had to stop. It is valid until the next allocation. */
static const struct ug_area *as_announced(struct ug_heap_block *block)
{
    if (!block->stand_in)
        block->stand_in = ug_allocate(ug_guest_machine(), block->size, UG_ON_HOST);
    const struct ug_storage *storage = ug_allocation_at(ug_guest_machine(), block->stand_in);
    return storage ? &storage->area : NULL;
}

void ug_announce_store(const void *address, uint64_t size)
{
    struct ug_heap_block *block = announced_block(address, size);
    const struct ug_area *area = block ? as_announced(block) : NULL;
    if (!area)
        return;
    uint64_t offsets[UG_LANES] = {(uintptr_t)address - block->object.start};
    ug_announce_access(ug_guest_machine(),
                       &(struct ug_access){area, UG_WRITE, 1, offsets, size, .is_copy = true});
}

void ug_announce_copy(const void *host, const struct ug_reached *device, uint64_t size,
                      bool is_upload)
{
    struct ug_machine *m = ug_guest_machine();
    struct ug_heap_block *near = announced_block(host, size);
    if (!near)
        return;
    struct ug_area far = device->storage->area;
    uint64_t offset = (uintptr_t)host - near->object.start;
    const struct ug_area *area = as_announced(near);
    if (area && is_upload) {
        UG_ANNOUNCE(m->audience, copy, &far, device->offset, area, offset, size);
    } else if (area) {
        ug_announce_store(host, size);
        UG_ANNOUNCE(m->audience, copy, area, offset, &far, device->offset, size);
    }
}

void ug_announce_move(const void *to, const void *from, uint64_t size)
{
    struct ug_machine *m = ug_guest_machine();
    const struct ug_heap_block *source = announced_block(from, size),
                               *target = announced_block(to, size);
    if (source && source->stand_in && target && target->stand_in)
        UG_ANNOUNCE(m->audience, copy, &ug_allocation_at(m, target->stand_in)->area,
                    (uintptr_t)to - target->object.start,
                    &ug_allocation_at(m, source->stand_in)->area,
                    (uintptr_t)from - source->object.start, size);
}
