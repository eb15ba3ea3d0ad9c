/* reference/guest/accesses.h: what is checked when host code uses memory. */
#pragma once
#include "reference/guest/statements.h"

/* False, with the run stopped, if the address is the device's. */
bool ug_host_touches(struct ug_hook_site *site, const void *address, uint64_t size, bool writes);

/* For ug_guest_room: blocks of the heap, and the arguments of the call that is under way. */
void ug_note_block(const void *start, uint64_t size);
void ug_forget_block(const void *start);
void ug_note_extents(const struct ug_hook_value *arguments, uint32_t count);
/* Gives the start and size of the heap's block around an address, if that is known. */
bool ug_block_around(uint64_t *address, uint64_t *size);
