#include "reference/device/heap.h"

#include "reference/exec/copy.h"

/* Blocks run one at a time here, so the heap is fuller on a GPU. Its own bookkeeping also takes up
 * to half: an H200 gave 3.7 MiB of its 8 in pieces of 1 KiB, and 7.4 in pieces of 16 KiB. */
static void estimate(struct ug_machine *m, struct ug_device_heap *heap, uint64_t size)
{
    const struct ug_now *now = &m->now;
    uint64_t warp = now->block * 32 + now->warp,
             before = heap->launch == now->launch->number ? heap->peaks : 0;
    if (heap->launch != now->launch->number || heap->warp != warp)
        *heap = (struct ug_device_heap){heap->limit, heap->used,      now->launch->number,
                                        warp,        .peaks = before, heap->model};
    heap->held_by_warp += size;
    if (heap->held_by_warp <= heap->peak_of_warp ||
        now->block >=
            heap->model->multiprocessors * heap->model->resident_threads / now->launch->threads)
        return;
    heap->peaks += heap->held_by_warp - heap->peak_of_warp;
    heap->peak_of_warp = heap->held_by_warp;
    if (before <= heap->limit / 2 && heap->peaks > heap->limit / 2)
        UG_ANNOUNCE(m->audience, doubt,
                    "threads that a GPU runs at once may hold over half of the device's heap "
                    "together, and malloc may "
                    "then return null; here they run in turn. Raise cudaLimitMallocHeapSize");
}

uint64_t ug_heap_allocate(struct ug_machine *m, struct ug_device_heap *heap, uint64_t size)
{
    if (heap->used > heap->limit || size > heap->limit - heap->used) {
        m->status.heap_ran_out = true;
        return 0;
    }
    uint64_t address = ug_allocate(m, size, UG_ON_DEVICE);
    if (!address)
        return 0;
    ug_allocation_at(m, address)->is_of_heap = true;
    heap->used += size;
    estimate(m, heap, size);
    return address;
}

void ug_heap_free(struct ug_machine *m, struct ug_device_heap *heap, uint64_t address)
{
    const struct ug_storage *storage = ug_allocation_at(m, address);
    if (storage && storage->is_of_heap) {
        heap->used -= storage->size;
        heap->held_by_warp -= UG_MIN(storage->size, heap->held_by_warp);
    }
    ug_free_memory(m, address);
}
