/* reference/guest/shortcuts.h: the usual hooks of a wide or directed run, with no lock and no
 * listener. Each gives what the whole hook would, or else false, having changed nothing. */
#pragma once
#include "reference/guest/regions.h"
#include "reference/guest/shadow.h"
#include "reference/guest/statements.h"

/* Sets the statement's `shortcut`, if it has one. */
void ug_find_shortcut(const struct ug_hook_site *site, struct ug_host_statement *statement);

/* The bytes of a site's value if they are one word or two, aligned, and the host's; or else 0. */
UG_INLINE unsigned ug_words_at(const struct ug_hook_site *site, uintptr_t at)
{
    enum {
        ONE = 1 << UG_HOOK_INT32 | 1 << UG_HOOK_UINT32 | 1 << UG_HOOK_FLOAT,
        TWO = 1 << UG_HOOK_INT64 | 1 << UG_HOOK_UINT64 | 1 << UG_HOOK_DOUBLE | 1 << UG_HOOK_POINTER,
    };
    unsigned words = (ONE >> site->type & 1) | (TWO >> site->type & 1) << 1;
    bool fits = !(at & (4 * words - 1)) && !(at >> 47);
    return fits && ug_guest.moves_unheard && ug_is_only_thread() ? words : 0;
}

UG_UNSANITIZED static inline bool ug_load_quickly(struct ug_hook_site *site, const void *address,
                                                  ug_tag *tag)
{
    uintptr_t at = (uintptr_t)address;
    unsigned words = ug_words_at(site, at);
    uint8_t flags = ug_page_flags(at);
    if (!words || (flags & UG_PAGE_WATCHED) || (site->is_wanted && site->type != UG_HOOK_POINTER))
        return false;
    ug_guest.last_site = site;
    *tag = 0;
    if (site->type == UG_HOOK_POINTER)
        return true;
    if (flags & UG_PAGE_TAGGED) {
        const struct ug_shadow_region *region = ug_region_of(at);
        uint32_t first = (uint32_t)at / 4, last = first + words - 1;
        const ug_word *bits = address;
        *tag = region->bits[first] == bits[0] ? region->tags[first] : 0;
        if (words == 2 &&
            (ug_is_pair(*tag) || *tag != (region->bits[last] == bits[1] ? region->tags[last] : 0)))
            return false;
        /* Its entry was made long ago, and is needed soon. */
        if (ug_has_entry(*tag))
            __builtin_prefetch(ug_entry(&ug_guest_machine()->numbers->pool, *tag)->digits);
    }
    return *tag || !((flags & UG_PAGE_INITIALISED) || ug_guest.distrusts_plain_floats);
}

UG_INLINE bool ug_store_quickly(struct ug_hook_site *site, void *address, struct ug_cell cell)
{
    uintptr_t at = (uintptr_t)address;
    unsigned words = ug_words_at(site, at);
    uint8_t flags = ug_page_flags(at);
    if (!words || (flags & UG_PAGE_WATCHED) || ug_is_pair(cell.tag))
        return false;
    ug_guest.last_site = site;
    if (!(flags & UG_PAGE_TAGGED))
        return !cell.tag;
    struct ug_shadow_region *region = ug_region_of(at);
    uint32_t first = (uint32_t)at / 4, last = first + words - 1;
    region->tags[first] = region->tags[last] = cell.tag;
    region->bits[last] = cell.bits >> 32;
    region->bits[first] = (uint32_t)cell.bits;
    return true;
}

/* NULL unless the site has one, and it may be taken now. */
UG_INLINE struct ug_host_statement *ug_with_shortcut(const struct ug_hook_site *site)
{
    struct ug_host_statement *statement = site->state;
    return statement && statement->shortcut && ug_is_only_thread() &&
                   !ug_pool_is_short(&ug_guest_machine()->numbers->pool)
               ? statement
               : NULL;
}
