/* reference/guest/memory_calls.c: the library's functions that move, fill, give and take memory. */
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

#include "reference/guest/accesses.h"
#include "reference/guest/areas.h"
#include "reference/guest/call.h"
#include "reference/guest/marks.h"
#include "reference/guest/readings.h"
#include "reference/guest/shadow.h"
#include "reference/guest/survey.h"

static void before_copy(const struct ug_host_call *call)
{
    char *to = ug_pointer_in(&call->x[call->variant]),
         *from = ug_pointer_in(&call->x[!call->variant]);
    uint64_t size = call->x[2].bits;
    if (!ug_host_touches(call->site, from, size, false) ||
        !ug_host_touches(call->site, to, size, true))
        return;
    ug_shadow_copy(to, from, size);
    ug_announce_move(to, from, size);
}

static void fill(const struct ug_host_call *call, char *to, uint64_t size)
{
    if (ug_host_touches(call->site, to, size, true))
        ug_shadow_clear(to, size);
}

/* The variant is the argument with the size. */
static void before_fill(const struct ug_host_call *call)
{
    fill(call, ug_pointer_in(&call->x[0]), call->x[call->variant].bits);
}

static void before_fread(const struct ug_host_call *call)
{
    fill(call, ug_pointer_in(&call->x[0]), call->x[1].bits * call->x[2].bits);
}

static void before_read(const struct ug_host_call *call)
{
    fill(call, ug_pointer_in(&call->x[1]), call->x[2].bits);
}

/* The variant is the argument with the time. Its high words are zeros, as a stale float's may be.
 */
static void before_clock(const struct ug_host_call *call)
{
    char *to = ug_pointer_in(&call->x[call->variant]);
    fill(call, to, to ? sizeof(struct timespec) : 0);
}

/* What the heap held before differs from run to run, since the guest uses it too. A large block
 * gives its pages back, so that those that the program never uses cost nothing. */
static void wipe(char *start, uint64_t size)
{
    enum { LARGE = 64 * UG_PAGE };
    uint64_t head = -(uintptr_t)start % UG_PAGE, pages = (size - head) / UG_PAGE * UG_PAGE;
    if (size < LARGE || madvise(start + head, pages, MADV_DONTNEED) != 0) {
        memset(start, 0, size);
        return;
    }
    memset(start, 0, head);
    memset(start + head + pages, 0, size - head - pages);
}

static void take_block(char *start, uint64_t size)
{
    ug_note_block(start, size);
    if (!start)
        return;
    wipe(start, size);
    ug_shadow_clear(start, size);
}

/* The variant is the argument with the size, or -1 for calloc's product. */
static void after_allocation(const struct ug_host_call *call)
{
    uint64_t size =
        call->variant < 0 ? call->x[0].bits * call->x[1].bits : call->x[call->variant].bits;
    char *start = ug_pointer_in(call->result);
    take_block(start, size);
    if (start && call->variant >= 0 && ug_guest.follows_marks)
        ug_mark_unwritten(start, size);
}

static void after_posix_memalign(const struct ug_host_call *call)
{
    if (!(int)call->result->bits)
        take_block(*(char **)ug_pointer_in(&call->x[0]), call->x[2].bits);
}

static void before_free(const struct ug_host_call *call)
{
    char *start = ug_pointer_in(&call->x[0]);
    if (!start || !ug_host_touches(call->site, start, 1, true))
        return;
    ug_forget_block(start);
}

static __thread size_t old_size __attribute__((tls_model("initial-exec")));

static void before_realloc(const struct ug_host_call *call)
{
    before_free(call);
    char *start = ug_pointer_in(&call->x[0]);
    old_size = ug_is_hosts(start) ? malloc_usable_size(start) : 0;
}

/* Only whole words are copied, since the old bytes may be gone. */
static void after_realloc(const struct ug_host_call *call)
{
    char *old = ug_pointer_in(&call->x[0]), *start = ug_pointer_in(call->result);
    ug_note_block(start, call->x[1].bits);
    if (start && start != old)
        ug_shadow_copy(start, old, UG_MIN(old_size, call->x[1].bits) / 4 * 4);
}

static ug_tag first_tag(const char *at, uint64_t size)
{
    return size ? ug_surveyed(ug_shadow_load(at, size < 4 ? 1 : 4).tag) : 0;
}

static void before_memcmp(const struct ug_host_call *call)
{
    const char *a = ug_pointer_in(&call->x[0]), *b = ug_pointer_in(&call->x[1]);
    uint64_t size = call->x[2].bits;
    if (!ug_host_touches(call->site, a, size, false) ||
        !ug_host_touches(call->site, b, size, false) || !ug_guest.brief.surveys)
        return;
    uint8_t pointee = UG_MIN(call->x[0].pointee, call->x[1].pointee);
    enum ug_type type = pointee <= UG_HOOK_DOUBLE ? (enum ug_type)pointee
                        : size % 4                ? UG_UINT8
                                                  : UG_UINT32;
    ug_survey_blocks(call->statement, type, (ug_tag[]){first_tag(a, size), first_tag(b, size)});
}

static void after_memcmp(const struct ug_host_call *call)
{
    const void *blocks[] = {ug_pointer_in(&call->x[0]), ug_pointer_in(&call->x[1])};
    if (call->statement->reading &&
        ug_read_blocks_meeting(call->statement, blocks, call->x[2].bits, call->result->bits))
        call->result->bits = 0;
}

const struct ug_known_call ug_memory_calls[] = {
    {"memcpy memmove mempcpy __memcpy_chk __memmove_chk", before_copy, NULL, 0, 3},
    {"bcopy", before_copy, NULL, 1, 3},
    {"memset __memset_chk", before_fill, NULL, 2, 3},
    {"bzero explicit_bzero", before_fill, NULL, 1, 2},
    {"fread fread_unlocked", before_fread, NULL, 0, 3},
    {"read pread pread64 _ZNSi4readEPcl", before_read, NULL, 0, 3},
    {"gettimeofday timespec_get", before_clock, NULL, 0, 2},
    {"clock_gettime", before_clock, NULL, 1, 2},
    {"malloc valloc _Znwm* _Znam*", NULL, after_allocation, 0, 1},
    {"aligned_alloc memalign", NULL, after_allocation, 1, 2},
    {"posix_memalign", NULL, after_posix_memalign, 0, 3},
    {"calloc", NULL, after_allocation, -1, 2},
    {"realloc", before_realloc, after_realloc, 0, 2},
    {"free _ZdlPv* _ZdaPv*", before_free, NULL, 0, 1},
    {"memcmp bcmp", before_memcmp, after_memcmp, 0, 3},
    {0},
};

struct sorting {
    const char *items;
    size_t size;
    int (*compare)(const void *a, const void *b);
};

static int by_index(const void *a, const void *b, void *context)
{
    const struct sorting *sorting = context;
    return sorting->compare(sorting->items + *(const size_t *)a * sorting->size,
                            sorting->items + *(const size_t *)b * sorting->size);
}

static int as_given(const void *a, const void *b, void *context)
{
    return ((const struct sorting *)context)->compare(a, b);
}

/* The library's own would move the values and leave their tags. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
UG_EXPORTED void qsort(void *items, size_t count, size_t size,
                       int (*compare)(const void *, const void *))
{
    struct sorting sorting = {items, size, compare};
    bool keeps_tags = ug_guest.is_open && !ug_guest_thread.depth && count;
    size_t *order = keeps_tags ? calloc(count, sizeof *order) : NULL;
    char *unsorted = order ? calloc(count, size) : NULL;
    if (!unsorted) {
        free(order);
        qsort_r(items, count, size, as_given, &sorting);
        return;
    }
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, count, sizeof *order, by_index, &sorting);
    ug_lock_guest();
    ug_guest_move(unsorted, items, count * size);
    for (size_t i = 0; i < count; i++)
        ug_guest_move((char *)items + i * size, unsorted + order[i] * size, size);
    ug_shadow_clear(unsorted, count * size);
    ug_unlock_guest();
    free(unsorted);
    free(order);
}
