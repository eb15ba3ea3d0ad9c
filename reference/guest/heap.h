/* reference/guest/heap.h: the heap of host code. Its blocks lie far apart, and are slow to be used
 * again, so an address tells which block an access was meant for. */
#pragma once
#include "reference/guest/state.h"

struct ug_heap_block {
    struct ug_hook_object object; /* empty once it is freed */
    uint64_t size;
    uint64_t stand_in; /* the allocation that checkers know it as; 0 until they need one */
    uint32_t line;
    bool is_freed;
    struct ug_heap_block *next;
};

/* Its bytes are as they were left. NULL if there is no room. `alignment` is a power of two. */
struct ug_heap_block *ug_new_block(uint64_t size, uint64_t alignment, uint32_t line);
/* False, with nothing changed, if it would have to move. */
bool ug_resize_block(struct ug_heap_block *block, uint64_t size);
void ug_free_block(struct ug_heap_block *block);

/* Whether it is in the heap or between its blocks. Needs no lock. */
bool ug_is_heaps(const void *address);
/* What the plugin's code finds for a pointer. */
const struct ug_hook_object *ug_object_at(const void *address);
/* The block, live or freed, that an address is in or near; or NULL. */
struct ug_heap_block *ug_block_near(const void *address);
/* The live one that holds all these bytes, or NULL. */
struct ug_heap_block *ug_block_holding(const void *address, uint64_t size);

static inline char *ug_block_start(const struct ug_heap_block *block)
{
    return (char *)block->object.start; // NOLINT(performance-no-int-to-ptr)
}

/* These fill a stretch of a block. What the program never uses of a long one costs no memory. */
void ug_fill_with_zeros(char *start, uint64_t size);
/* Of whole words. */
void ug_fill_with_filler(char *start, uint64_t size);
