/* reference/guest/areas.h: the heap's blocks as the checkers know them, which is as allocations of
 * the device's. A case's buffers on the host are such blocks too. */
#pragma once
#include "reference/exec/copy.h"
#include "reference/guest/heap.h"
#include "reference/guest/statements.h"

/* Zeroed memory for `placed`, an allocation from ug_emulator_place. NULL if the run had to stop. */
void *ug_map_buffer(uint64_t placed);
/* Before a block is freed, or changes its size. */
void ug_release_area(struct ug_heap_block *block);

/* Its `base` is an address of the host's. */
struct ug_area ug_area_of_block(const struct ug_heap_block *block);
struct ug_area ug_area_of_variable(const struct ug_hook_object *variable);

/* These do nothing but in a case, and for what lies within a block. */
void ug_announce_store(const void *address, uint64_t size);
/* After a copy, so that the lines that stored its bytes travel with them. */
void ug_announce_copy(const void *host, const struct ug_reached *device, uint64_t size,
                      bool is_upload);
/* The same within the host's memory, after the store has been announced. */
void ug_announce_move(const void *to, const void *from, uint64_t size);
