/* reference/guest/allocation.c: what host code allocates is exchanged for a block of heap.h. A
 * library may free or grow that, so `free` and `realloc` stand in for libc's. */
#include <dlfcn.h>
#include <link.h>
#include <malloc.h>
#include <stdlib.h>

#include "reference/exec/faults.h"
#include "reference/guest/accesses.h"
#include "reference/guest/areas.h"
#include "reference/guest/call.h"
#include "reference/guest/interpose.h"
#include "reference/guest/shadow.h"

enum { USUAL_ALIGNMENT = 16 };

static uint64_t in_words(uint64_t size)
{
    return (size + 3) / 4 * 4;
}

static void leave_unwritten(const struct ug_heap_block *block, uint64_t from)
{
    uint64_t size = in_words(block->size) - UG_MIN(in_words(from), in_words(block->size));
    ug_fill_with_filler(ug_block_start(block) + in_words(from), size);
    ug_shadow_clear(ug_block_start(block) + in_words(from), size);
}

/* NULL unless a live block starts there. */
static struct ug_heap_block *block_at(const void *start)
{
    struct ug_heap_block *block = ug_block_holding(start, 0);
    return block && ug_block_start(block) == start ? block : NULL;
}

static void (*next_free)(void *start);

/* Not on first use, since dlsym frees memory too. What is freed before this is kept. */
__attribute__((constructor)) static void find_next_free(void)
{
    next_free = UG_LIBC(free);
}

UG_UNSANITIZED static void stand_for_free(void *start)
{
    if (!next_free)
        return;
    if (!ug_is_heaps(start)) {
        next_free(start);
        return;
    }
    int code = errno;
    ug_lock_guest();
    struct ug_heap_block *block = block_at(start);
    if (block) {
        ug_release_area(block);
        ug_free_block(block);
    }
    ug_unlock_guest();
    errno = code;
}
UG_STANDS_FOR(stand_for_free, free);

static void *resize(struct ug_heap_block *block, size_t size)
{
    char *old = ug_block_start(block);
    uint64_t kept = UG_MIN(block->size, size);
    ug_release_area(block);
    if (ug_resize_block(block, size)) {
        block->line = ug_callers_line();
        leave_unwritten(block, kept);
        return old;
    }
    struct ug_heap_block *moved = ug_new_block(size, USUAL_ALIGNMENT, ug_callers_line());
    char *start = moved ? ug_block_start(moved) : malloc(size);
    if (!start)
        return NULL;
    if (moved)
        leave_unwritten(moved, kept);
    ug_guest_move(start, old, UG_MIN(in_words(kept), moved ? in_words(size) : size));
    ug_free_block(block);
    return start;
}

static void *stand_for_realloc(void *start, size_t size)
{
    if (!ug_is_heaps(start))
        return UG_LIBC(realloc)(start, size);
    if (!size) {
        stand_for_free(start);
        return NULL;
    }
    ug_lock_guest();
    struct ug_heap_block *block = block_at(start);
    start = block ? resize(block, size) : NULL;
    ug_unlock_guest();
    return start;
}
UG_STANDS_FOR(stand_for_realloc, realloc);

static size_t stand_for_usable_size(void *start)
{
    const struct ug_heap_block *block = block_at(start);
    return block ? block->size : ug_is_heaps(start) ? 0 : UG_LIBC(malloc_usable_size)(start);
}
UG_STANDS_FOR(stand_for_usable_size, malloc_usable_size);

/* A program with an allocator of its own would hand our blocks to that. */
static bool uses_libcs_heap(void)
{
    static int answer;
    if (!answer)
        answer = dlsym(RTLD_DEFAULT, "free") == (void *)stand_for_free &&
                         dlsym(RTLD_DEFAULT, "malloc") == dlsym(RTLD_DEFAULT, "__libc_malloc")
                     ? 1
                     : -1;
    return answer > 0;
}

/* The library has been asked first, so that it decides which requests fail, and how. */
static char *exchange(char *given, uint64_t size, uint64_t alignment, bool is_zeroed)
{
    bool is_valid = given && !(alignment & (alignment - 1)) && uses_libcs_heap();
    struct ug_heap_block *block =
        is_valid ? ug_new_block(size, alignment, ug_callers_line()) : NULL;
    if (!block) {
        /* What it held differs from run to run, since the guest uses that heap too. */
        if (given)
            memset(given, 0, size);
        ug_shadow_clear(given, given ? size : 0);
        return given;
    }
    stand_for_free(given);
    if (is_zeroed) {
        ug_fill_with_zeros(ug_block_start(block), in_words(size));
        ug_shadow_clear(ug_block_start(block), in_words(size));
    } else {
        leave_unwritten(block, 0);
    }
    return ug_block_start(block);
}

static void exchange_result(const struct ug_host_call *call, uint64_t size, uint64_t alignment,
                            bool is_zeroed)
{
    call->result->bits =
        (uintptr_t)exchange(ug_pointer_in(call->result), size, alignment, is_zeroed);
}

/* The variant is the alignment. */
static void after_malloc(const struct ug_host_call *call)
{
    exchange_result(call, call->x[0].bits, call->variant, false);
}

/* The variant is the argument with the size. */
static void after_aligned(const struct ug_host_call *call)
{
    exchange_result(call, call->x[call->variant].bits, call->x[!call->variant].bits, false);
}

static void after_calloc(const struct ug_host_call *call)
{
    exchange_result(call, call->x[0].bits * call->x[1].bits, USUAL_ALIGNMENT, true);
}

static void after_posix_memalign(const struct ug_host_call *call)
{
    char **place = (char **)ug_pointer_in(&call->x[0]);
    if (!(int)call->result->bits)
        *place = exchange(*place, call->x[2].bits, call->x[1].bits, false);
}

static bool is_variable(const char *start)
{
    const struct ug_hook_object *object = ug_object_passed(start);
    struct dl_find_object image;
    return (object && object->element_size) || _dl_find_object((void *)start, &image) == 0;
}

static void before_free(const struct ug_host_call *call)
{
    char *start = ug_pointer_in(&call->x[0]);
    const struct ug_heap_block *near = ug_block_near(start);
    if (!start)
        return;
    if (ug_is_heaps(start) ? block_at(start) != NULL : !is_variable(start)) {
        ug_host_touches(call->site, start, near ? UG_MIN(near->size, 1) : 1, true);
        return;
    }
    bool is_again = near && ug_block_start(near) == start;
    ug_guest.line.site = ug_callers_line();
    ug_raise(ug_guest_machine(),
             &(struct ug_fault){UG_FAULT_BAD_FREE, 0,
                                is_again ? &(struct ug_area){.is_freed = true} : NULL});
}

static __thread size_t old_size __attribute__((tls_model("initial-exec")));

static void before_realloc(const struct ug_host_call *call)
{
    before_free(call);
    char *start = ug_pointer_in(&call->x[0]);
    old_size = ug_guest_machine()->status.stopped ? 0 : stand_for_usable_size(start);
}

/* Of a library's block only whole words are copied, since the old bytes may be gone. */
static void after_realloc(const struct ug_host_call *call)
{
    char *old = ug_pointer_in(&call->x[0]), *start = ug_pointer_in(call->result);
    if (!old)
        exchange_result(call, call->x[1].bits, USUAL_ALIGNMENT, false);
    else if (start && start != old && !ug_is_heaps(old))
        ug_shadow_copy(start, old, UG_MIN(old_size, call->x[1].bits) / 4 * 4);
}

const struct ug_known_call ug_allocation_calls[] = {
    {"malloc _Znwm _Znam _ZnwmRKSt9nothrow_t _ZnamRKSt9nothrow_t", NULL, after_malloc,
     USUAL_ALIGNMENT, 1},
    {"valloc", NULL, after_malloc, UG_PAGE, 1},
    {"_ZnwmSt11align_val_t* _ZnamSt11align_val_t*", NULL, after_aligned, 0, 2},
    {"aligned_alloc memalign", NULL, after_aligned, 1, 2},
    {"posix_memalign", NULL, after_posix_memalign, 0, 3},
    {"calloc", NULL, after_calloc, 0, 2},
    {"realloc", before_realloc, after_realloc, 0, 2},
    {"free _ZdlPv* _ZdaPv*", before_free, NULL, 0, 1},
    {0},
};
