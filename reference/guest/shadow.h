/* reference/guest/shadow.h: the tags of the host's memory.
 *
 * Libraries write that memory with no hooks. So each word's tag is kept with the bits that it was
 * stored for, and counts only while they are still there. */
#pragma once
#include "reference/guest/state.h"

enum { UG_PAGE = 1 << UG_HOOK_PAGE_SHIFT };

/* Above this lie the device's addresses. */
static inline bool ug_is_hosts(const void *address)
{
    return (uintptr_t)address >> 47 == 0;
}

/* How tags are joined and parted. In a wide run, what the program's files initialise is taken for
 * literals. */
void ug_open_shadow(const struct ug_tagging *tagging);
/* From now on a float with no tag, other than 0, may be a rounded result of code with no hooks. */
void ug_distrust_plain_floats(void);

/* `size` is 1, 2, 4 or 8. */
struct ug_cell ug_shadow_load(const void *address, unsigned size);
/* The same for a value of one of the hooks' types, which is then to be used as such. */
struct ug_cell ug_shadow_value(const void *address, uint8_t type);
/* Before or after the bits themselves are stored. For a long double, those that it crosses as. */
void ug_shadow_store(void *address, unsigned size, struct ug_cell cell);
/* Before the bytes are. The two stretches may overlap. */
void ug_shadow_copy(void *to, const void *from, uint64_t size);
void ug_shadow_clear(void *address, uint64_t size);
/* False if nothing on that page has a tag. */
bool ug_may_have_tags(const void *address);
bool ug_is_watched(const void *address, uint64_t size);
void ug_mark_shadow(struct ug_entry_pool *pool);
