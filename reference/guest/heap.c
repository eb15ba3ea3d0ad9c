#include "reference/guest/heap.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wchar.h>

#include "reference/guest/shadow.h"
#include "reference/guest/surroundings.h"

#define ZONE_BYTES (1ULL << UG_HOOK_ZONE_SHIFT)

/* A slot of 1 GiB costs three pages, so only one zone has those. Later blocks are packed closer. */
enum { LEAST_SHIFT = 6, FAR_SHIFT = 30 };
enum { QUARANTINE = 256, LARGE = 128 << 10, PATTERN_BYTES = 4 << 20, FIRST_OWN_DESCRIPTOR = 200 };
/* Below this lie null pointers and their members. */
enum { LEAST_ADDRESS = 1 << 12 };

_Static_assert(sizeof(struct ug_heap_block) == UG_HOOK_OBJECT_STRIDE,
               "host code indexes the blocks");

static struct ug_hook_object elsewhere = {LEAST_ADDRESS, 1ULL << 47};

// NOLINTNEXTLINE(bugprone-reserved-identifier)
__extension__ struct ug_hook_zone __ulp_zones[UG_HOOK_ZONES] = {
    [0 ... UG_HOOK_ZONES - 1] = {&elsewhere, UG_HOOK_ZONE_SHIFT}};

/* By the size of their slots. */
static struct zone {
    uintptr_t start;
    struct ug_heap_block *blocks, *oldest_freed, *latest_freed;
    uint64_t used, freed;
    bool is_refused;
} zones[UG_HOOK_ZONE_SHIFT + 1];

static char *reserve(char *at, uint64_t size)
{
    char *start = mmap(at, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (at ? MAP_FIXED : 0), -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    madvise(start, size, MADV_NOHUGEPAGE);
    return start;
}

static bool open_zone(struct zone *zone, unsigned shift)
{
    uint64_t table_bytes = (ZONE_BYTES >> shift) * sizeof(struct ug_heap_block);
    char *room = reserve(NULL, 2 * ZONE_BYTES);
    if (!room)
        return false;
    uint64_t head = -(uintptr_t)room % ZONE_BYTES;
    munmap(room, head);
    munmap(room + head + ZONE_BYTES, ZONE_BYTES - head);
    zone->blocks = (struct ug_heap_block *)reserve(NULL, table_bytes);
    if (!zone->blocks)
        return false;
    zone->start = (uintptr_t)room + head;
    __ulp_zones[zone->start >> UG_HOOK_ZONE_SHIFT] = (struct ug_hook_zone){zone->blocks, shift};
    return true;
}

static struct ug_heap_block *take_slot(unsigned shift)
{
    struct zone *zone = &zones[shift];
    if (!zone->start && (zone->is_refused || (zone->is_refused = !open_zone(zone, shift))))
        return NULL;
    if (zone->freed < QUARANTINE && zone->used < ZONE_BYTES >> shift)
        return &zone->blocks[zone->used++];
    struct ug_heap_block *block = zone->oldest_freed;
    if (block) {
        zone->oldest_freed = block->next;
        zone->freed--;
    }
    return block;
}

/* A block takes at most half of its slot, and starts a quarter of the way in. Those in large slots
 * are staggered, or all would compete for the same lines of the caches. */
static uint64_t start_in_slot(unsigned shift, uint64_t slot, uint64_t alignment)
{
    uint64_t quarter = 1ULL << (shift - 2);
    uint64_t stagger = (slot * 0x9e3779b97f4a7c15 >> 24) % (quarter / 2) & -UG_MAX(alignment, 64);
    return zones[shift].start + (slot << shift) + quarter + stagger;
}

struct ug_heap_block *ug_new_block(uint64_t size, uint64_t alignment, uint32_t line)
{
    uint64_t need = UG_MAX(UG_MAX(size, 2 * alignment), 2);
    unsigned near = 64 - __builtin_clzll(need - 1) + (need > UG_PAGE ? 3 : 1);
    near = UG_MAX(near, LEAST_SHIFT);
    unsigned shift = UG_MAX(near, FAR_SHIFT);
    struct ug_heap_block *block = shift <= UG_HOOK_ZONE_SHIFT ? take_slot(shift) : NULL;
    if (!block && near < shift)
        block = take_slot(shift = near);
    if (!block)
        return NULL;
    uint64_t start = start_in_slot(shift, block - zones[shift].blocks, alignment);
    *block = (struct ug_heap_block){{start, start + size}, size, .line = line};
    return block;
}

static const struct ug_hook_zone *zone_of(const void *address)
{
    return &__ulp_zones[((uintptr_t)address >> UG_HOOK_ZONE_SHIFT) % UG_HOOK_ZONES];
}

bool ug_resize_block(struct ug_heap_block *block, uint64_t size)
{
    if (size > 1ULL << (zone_of(ug_block_start(block))->shift - 1))
        return false;
    block->size = size;
    block->object.end = block->object.start + size;
    return true;
}

/* Leaves in `start` and `size` the whole pages among them. */
static void whole_pages(char **start, uint64_t *size)
{
    uint64_t head = UG_MIN(-(uintptr_t)*start % UG_PAGE, *size);
    *start += head;
    *size = (*size - head) / UG_PAGE * UG_PAGE;
}

void ug_free_block(struct ug_heap_block *block)
{
    char *pages = ug_block_start(block);
    uint64_t size = block->size;
    struct zone *zone = &zones[zone_of(pages)->shift];
    whole_pages(&pages, &size);
    if (size >= LARGE)
        reserve(pages, size);
    block->object.end = block->object.start;
    block->is_freed = true;
    block->next = NULL;
    *(zone->freed++ ? &zone->latest_freed->next : &zone->oldest_freed) = block;
    zone->latest_freed = block;
}

bool ug_is_heaps(const void *address)
{
    return ug_is_hosts(address) && zone_of(address)->objects != &elsewhere;
}

const struct ug_hook_object *ug_object_at(const void *address)
{
    const struct ug_hook_zone *zone = zone_of(address);
    uint64_t slot = (uintptr_t)address % ZONE_BYTES >> zone->shift;
    return (const void *)((char *)zone->objects + slot * UG_HOOK_OBJECT_STRIDE);
}

struct ug_heap_block *ug_block_near(const void *address)
{
    struct ug_heap_block *block = ug_is_heaps(address) ? (void *)ug_object_at(address) : NULL;
    return block && block->object.start ? block : NULL;
}

struct ug_heap_block *ug_block_holding(const void *address, uint64_t size)
{
    struct ug_heap_block *block = ug_block_near(address);
    bool holds = block && !block->is_freed && size <= block->size &&
                 (uintptr_t)address - block->object.start <= block->size - size;
    return holds ? block : NULL;
}

void ug_fill_with_zeros(char *start, uint64_t size)
{
    char *pages = start;
    uint64_t paged = size;
    whole_pages(&pages, &paged);
    if (paged < LARGE || !reserve(pages, paged))
        paged = 0;
    memset(start, 0, pages - start);
    memset(pages + paged, 0, start + size - (pages + paged));
}

UG_UNSANITIZED static void write_filler(char *start, uint64_t size)
{
    wmemset((wchar_t *)start, (wchar_t)UG_HOOK_FILLER, size / sizeof(wchar_t));
}

/* A file of nothing but filler; -1 if none can be made. */
static int open_pattern(void)
{
    ug_step_outside();
    int made = memfd_create("filler", MFD_CLOEXEC), kept = -1;
    char *all = ftruncate(made, PATTERN_BYTES) != 0
                    ? MAP_FAILED
                    : mmap(NULL, PATTERN_BYTES, PROT_WRITE, MAP_SHARED, made, 0);
    if (all != MAP_FAILED) {
        write_filler(all, PATTERN_BYTES);
        munmap(all, PATTERN_BYTES);
        kept = fcntl(made, F_DUPFD_CLOEXEC, FIRST_OWN_DESCRIPTOR);
    }
    close(made);
    ug_step_inside();
    return kept;
}

void ug_fill_with_filler(char *start, uint64_t size)
{
    static int pattern;
    char *pages = start, *end = start + size;
    whole_pages(&pages, &size);
    if (size >= 4 * (uint64_t)PATTERN_BYTES && (pattern || (pattern = open_pattern()))) {
        write_filler(start, pages - start);
        for (start = pages; end - start >= PATTERN_BYTES; start += PATTERN_BYTES)
            if (mmap(start, PATTERN_BYTES, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, pattern, 0) == MAP_FAILED)
                break;
    }
    write_filler(start, end - start);
}
