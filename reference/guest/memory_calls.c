/* reference/guest/memory_calls.c: the library's functions that move, fill and compare memory. */
#include <stdlib.h>
#include <time.h>

#include "reference/guest/accesses.h"
#include "reference/guest/areas.h"
#include "reference/guest/call.h"
#include "reference/guest/filler.h"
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
    ug_vouch_for_copy(to, from, size);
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

/* The variant is whether it appends. */
static void before_text_copy(const struct ug_host_call *call)
{
    char *to = ug_pointer_in(&call->x[0]);
    const char *from = ug_pointer_in(&call->x[1]);
    if (ug_host_touches(call->site, from, 1, false) && ug_host_touches(call->site, to, 1, true))
        ug_host_touches(call->site, to, (call->variant ? strlen(to) : 0) + strlen(from) + 1, true);
}

/* A read may ask for more than there is room for, if the file is shorter than that. */
static void expect(const struct ug_host_call *call, char *to, uint64_t size)
{
    fill(call, to, UG_MIN(size, ug_guest_room(to)));
}

static void receive(const struct ug_host_call *call, char *to, uint64_t size)
{
    if (size <= ug_guest_room(to) || ug_host_touches(call->site, to, size, true))
        ug_vouch_for_all(to, size);
}

static void before_fread(const struct ug_host_call *call)
{
    expect(call, ug_pointer_in(&call->x[0]), call->x[1].bits * call->x[2].bits);
}

static void after_fread(const struct ug_host_call *call)
{
    char *to = ug_pointer_in(&call->x[0]);
    uint64_t asked = UG_MIN(call->x[1].bits * call->x[2].bits, ug_guest_room(to));
    receive(call, to, call->site->result_is_unused ? asked : call->x[1].bits * call->result->bits);
}

static void before_read(const struct ug_host_call *call)
{
    expect(call, ug_pointer_in(&call->x[1]), call->x[2].bits);
}

/* The variant is whether it returns the bytes that it read. */
static void after_read(const struct ug_host_call *call)
{
    char *to = ug_pointer_in(&call->x[1]);
    receive(call, to,
            call->variant && !call->site->result_is_unused
                ? (uint64_t)UG_MAX((int64_t)call->result->bits, 0)
                : UG_MIN(call->x[2].bits, ug_guest_room(to)));
}

static void after_byte_read(const struct ug_host_call *call)
{
    if (call->x[1].pointee == UG_HOOK_INT8 || call->x[1].pointee == UG_HOOK_UINT8)
        ug_vouch_for_all(ug_pointer_in(&call->x[1]), 1);
}

/* The variant is the argument with the time. Its high words are zeros, as a stale float's may be.
 */
static void before_clock(const struct ug_host_call *call)
{
    char *to = ug_pointer_in(&call->x[call->variant]);
    expect(call, to, to ? sizeof(struct timespec) : 0);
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
    {"strcpy stpcpy", before_text_copy, NULL, false, 2},
    {"strcat", before_text_copy, NULL, true, 2},
    {"bzero explicit_bzero", before_fill, NULL, 1, 2},
    {"fread fread_unlocked", before_fread, after_fread, 0, 3},
    {"read pread pread64", before_read, after_read, true, 3},
    {"_ZNSi4readEPcl _ZNSi8readsomeEPcl", before_read, after_read, false, 3},
    {"_ZNSi3getERc _ZStrsI*", NULL, after_byte_read, 0, 2},
    {"gettimeofday timespec_get", before_clock, NULL, 0, 2},
    {"clock_gettime", before_clock, NULL, 1, 2},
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
