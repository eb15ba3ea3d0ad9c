/* reference/guest/regions.h: where the shadow lies, for shadow.c and for shortcuts around it. */
#pragma once
#include "reference/guest/state.h"

enum { UG_REGION_SHIFT = 32, UG_REGIONS = 1 << (47 - UG_REGION_SHIFT) };
enum { UG_PAGE_TAGGED = 1, UG_PAGE_WATCHED = 2, UG_PAGE_INITIALISED = 4 };

/* Of 4 GiB. Only what is touched costs memory. */
struct ug_shadow_region {
    uint8_t pages[1ULL << (UG_REGION_SHIFT - UG_HOOK_PAGE_SHIFT)];
    ug_tag tags[1ULL << (UG_REGION_SHIFT - 2)];
    uint32_t bits[1ULL << (UG_REGION_SHIFT - 2)];
};

extern struct ug_shadow_region *ug_regions[UG_REGIONS] __attribute__((visibility("hidden")));

static inline struct ug_shadow_region *ug_region_of(uintptr_t at)
{
    return ug_regions[at >> UG_REGION_SHIFT & (UG_REGIONS - 1)];
}

static inline uint8_t ug_page_flags(uintptr_t at)
{
    const struct ug_shadow_region *region = ug_region_of(at);
    return region ? region->pages[(uint32_t)at >> UG_HOOK_PAGE_SHIFT] : 0;
}
