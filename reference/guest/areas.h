/* reference/guest/areas.h: in a case, the host's memory whose bounds are known: the case's buffers,
 * and blocks of the heap. Checkers hear of each as of an allocation of the device's. */
#pragma once
#include "reference/exec/copy.h"
#include "reference/guest/statements.h"

/* Zeroed memory with no neighbours, for `placed`, an allocation from ug_emulator_place.
 * NULL if the run had to stop. */
void *ug_map_buffer(uint64_t placed);
void ug_add_area(const void *start, uint64_t size);
void ug_drop_area(const void *start);

/* The one that holds the address, or NULL. Its `base` is an address of the host's. */
const struct ug_area *ug_area_holding(const void *address);
/* Announces a store. False, with the run stopped, if the access leaves an area. */
bool ug_stays_in_area(struct ug_hook_site *site, const void *address, uint64_t size, bool writes);
/* After a copy, so that the lines that stored its bytes travel with them. */
void ug_announce_copy(const void *host, const struct ug_reached *device, uint64_t size,
                      bool is_upload);
/* The same within the host's memory, after the store has been announced. */
void ug_announce_move(const void *to, const void *from, uint64_t size);
