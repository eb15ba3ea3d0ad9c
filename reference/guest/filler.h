/* reference/guest/filler.h: memory that nothing wrote is known by UG_HOOK_FILLER alone. So it costs
 * no tags, any copy takes it along, and any store ends it, a library's too. A word that was
 * written, and happens to hold the same, is vouched for by a tag. */
#pragma once
#include "reference/guest/state.h"

/* As __ulp_fresh. Needs no lock. */
void ug_fill_variable(char *start, uint64_t size, const char *name, uint64_t element_size);
/* The block or the local variable around an address; false if none is known. */
bool ug_area_around(const void *address, struct ug_area *area);

/* Whether nothing has written the words that these bytes lie in; `size` is at most 8. */
bool ug_is_filler(const void *address, unsigned size);

/* After the shadow has heard of a store with no mark, and before the store itself. */
void ug_vouch_for_store(void *address, unsigned size, uint64_t bits);
/* The same for the end of a copy. */
void ug_vouch_for_copy(char *to, const char *from, uint64_t size);
/* After bytes have come from a file or the device. */
void ug_vouch_for_all(char *start, uint64_t size);
