/* reference/device/heap.h: malloc and free in a kernel, which draw on a heap of a fixed size. */
#pragma once
#include "reference/device/models.h"
#include "reference/exec/machine.h"

enum { UG_DEFAULT_HEAP = 8 << 20 };

struct ug_device_heap {
    uint64_t limit, used;
    /* For an estimate of what a GPU, which runs many warps at once, would need. */
    uint64_t launch, warp, held_by_warp, peak_of_warp, peaks;
    const struct ug_model *model;
};

/* 0 if the heap is full. */
uint64_t ug_heap_allocate(struct ug_machine *m, struct ug_device_heap *heap, uint64_t size);
/* Of any allocation, whether it is the heap's or not. */
void ug_heap_free(struct ug_machine *m, struct ug_device_heap *heap, uint64_t address);
