#include "reference/device/libc.h"

#include <stdlib.h>

#include "reference/exec/externs.h"
#include "reference/exec/faults.h"

/* The generators are glibc's own, so that the lifted code draws what the native code does. */
struct ug_libc {
    struct random_data random;
    char random_state[128];
    struct drand48_data drand48;
    uint64_t errno_address;
    struct ug_device_heap *heap;
};

static struct ug_libc *libc_of(const struct ug_call *call)
{
    return call->state;
}

static uint64_t run_rand(const struct ug_call *call)
{
    int32_t value;
    random_r(&libc_of(call)->random, &value);
    return (uint32_t)value;
}

static uint64_t run_srand(const struct ug_call *call)
{
    return (uint64_t)srandom_r((unsigned)call->x[0], &libc_of(call)->random);
}

static uint64_t run_drand48(const struct ug_call *call)
{
    double value;
    drand48_r(&libc_of(call)->drand48, &value);
    return call->variant ? (uint64_t)(value * 0x1p31) : ug_double_bits(value);
}

static uint64_t run_srand48(const struct ug_call *call)
{
    return (uint64_t)srand48_r((long)call->x[0], &libc_of(call)->drand48);
}

static uint64_t allocate(const struct ug_call *call, uint64_t size)
{
    return call->m->now.launch ? ug_heap_allocate(call->m, libc_of(call)->heap, size)
                               : ug_allocate(call->m, size, UG_ON_HOST);
}

static uint64_t run_free(const struct ug_call *call)
{
    ug_heap_return(call->m, libc_of(call)->heap, call->x[0]);
    return ug_extern_free(call);
}

/* The variant is the argument that holds the size. */
static uint64_t run_malloc(const struct ug_call *call)
{
    return allocate(call, call->x[call->variant]);
}

static uint64_t run_calloc(const struct ug_call *call)
{
    uint64_t size;
    uint64_t address =
        allocate(call, __builtin_mul_overflow(call->x[0], call->x[1], &size) ? UINT64_MAX : size);
    if (address)
        ug_allocation_at(call->m, address)->fill = 0;
    return address;
}

static uint64_t run_realloc(const struct ug_call *call)
{
    uint64_t address = allocate(call, call->x[1]);
    const struct ug_storage *old = ug_allocation_at(call->m, call->x[0]);
    if (address && old)
        ug_copy_memory(call->m, call->lane, address, call->x[0], UG_MIN(old->size, call->x[1]));
    run_free(call);
    return address;
}

static uint64_t run_posix_memalign(const struct ug_call *call)
{
    ug_call_write(call, call->x[0], 8, allocate(call, call->x[2]));
    return 0;
}

static uint64_t run_errno(const struct ug_call *call)
{
    struct ug_libc *libc = libc_of(call);
    if (!libc->errno_address)
        libc->errno_address =
            run_calloc(&(struct ug_call){call->m, .x = {1, sizeof(int)}, .state = libc});
    return libc->errno_address;
}

static uint64_t run_memcpy(const struct ug_call *call)
{
    ug_copy_memory(call->m, call->lane, call->x[0], call->x[1], call->x[2]);
    return call->x[0];
}

static uint64_t run_memset(const struct ug_call *call)
{
    ug_set_memory(call->m, call->lane, call->x[0], (uint8_t)call->x[1], call->x[2]);
    return call->x[0];
}

/* The variant is the size of what is cleared, or 0 if that is argument 1. */
static uint64_t run_clear(const struct ug_call *call)
{
    if (call->x[0])
        ug_set_memory(call->m, call->lane, call->x[0], 0,
                      call->variant ? call->variant : call->x[1]);
    return 0;
}

static uint64_t run_clock_gettime(const struct ug_call *call)
{
    ug_set_memory(call->m, call->lane, call->x[1], 0, sizeof(struct timespec));
    return 0;
}

static uint64_t run_memcmp(const struct ug_call *call)
{
    for (uint64_t at = 0; at < call->x[2] && !call->m->status.faulted; at++) {
        int difference = (int)ug_call_read(call, call->x[0] + at, 1) -
                         (int)ug_call_read(call, call->x[1] + at, 1);
        if (difference)
            return (uint32_t)difference;
    }
    return 0;
}

static uint64_t run_strlen(const struct ug_call *call)
{
    return strlen(ug_call_string(call, call->x[0]));
}

static uint64_t run_strcmp(const struct ug_call *call)
{
    return (uint32_t)strncmp(ug_call_string(call, call->x[0]), ug_call_string(call, call->x[1]),
                             call->variant ? call->x[2] : SIZE_MAX);
}

static uint64_t run_strcpy(const struct ug_call *call)
{
    ug_copy_memory(call->m, call->lane, call->x[0], call->x[1],
                   strlen(ug_call_string(call, call->x[1])) + 1);
    return call->x[0];
}

static uint64_t run_atol(const struct ug_call *call)
{
    return ug_truncate((uint64_t)strtol(ug_call_string(call, call->x[0]), NULL, 10), call->variant);
}

static uint64_t run_atof(const struct ug_call *call)
{
    return ug_double_bits(strtod(ug_call_string(call, call->x[0]), NULL));
}

static uint64_t run_first_argument(const struct ug_call *call)
{
    return call->x[0];
}

/* The variant is an operation and, above it, its type. */
#define INTEGER(op, type) ((op) | (type) << 8)

static uint64_t run_integer(const struct ug_call *call)
{
    struct ug_insn insn = {call->variant & 0xff, call->variant >> 8};
    return ug_integer_result(&insn, (uint64_t[4]){ug_truncate(call->x[0], insn.type)});
}

static uint64_t run_ctz(const struct ug_call *call)
{
    return call->x[0] ? __builtin_ctzll(call->x[0]) + call->variant : 0;
}

static uint64_t stop(const struct ug_call *call, const char *why)
{
    ug_raise(call->m, &(struct ug_fault){UG_FAULT_ABORT, call->lane, .text = why});
    return 0;
}

static uint64_t run_exit(const struct ug_call *call)
{
    return stop(call, call->variant
                          ? "it calls abort"
                          : ug_format(&call->m->arena, "it calls exit(%d)", (int)call->x[0]));
}

static uint64_t run_failed_assert(const struct ug_call *call)
{
    return stop(
        call, ug_format(&call->m->arena, "assert(%.200s) fails", ug_call_string(call, call->x[0])));
}

static uint64_t run_throw(const struct ug_call *call)
{
    if (call->m->now.launch)
        return stop(call, "the standard library throws an exception");
    ug_give_up(&call->m->now, UG_CAUSE_UNSUPPORTED,
               "the standard library throws an exception here, and lifted code cannot catch one");
    return 0;
}

static uint64_t run_unsupported(const struct ug_call *call)
{
    ug_give_up(&call->m->now, UG_CAUSE_UNSUPPORTED, "%.2000s", ug_call_string(call, call->x[0]));
    return 0;
}

static const struct ug_extern rows[] = {
    {"memcpy", run_memcpy},
    {"memmove", run_memcpy},
    {"memset", run_memset},
    {"bzero", run_clear},
    {"memcmp", run_memcmp},
    {"malloc", run_malloc},
    {"__cuda_syscall_aligned_malloc", run_malloc},
    {"_Znwm*", run_malloc},
    {"_Znam*", run_malloc},
    {"aligned_alloc", run_malloc, 1},
    {"memalign", run_malloc, 1},
    {"calloc", run_calloc},
    {"realloc", run_realloc},
    {"posix_memalign", run_posix_memalign},
    {"free", run_free},
    {"_ZdlPv*", run_free},
    {"_ZdaPv*", run_free},
    {"strlen", run_strlen},
    {"strcmp", run_strcmp},
    {"strncmp", run_strcmp, true},
    {"strcpy", run_strcpy},
    {"atoi", run_atol, UG_INT32},
    {"atol", run_atol, UG_INT64},
    {"atof", run_atof},
    {"rand", run_rand},
    {"random", run_rand},
    {"srand", run_srand},
    {"srandom", run_srand},
    {"drand48", run_drand48},
    {"lrand48", run_drand48, true},
    {"srand48", run_srand48},
    {"abs", run_integer, INTEGER(UG_OP_ABS, UG_INT32)},
    {"labs", run_integer, INTEGER(UG_OP_ABS, UG_INT64)},
    {"llabs", run_integer, INTEGER(UG_OP_ABS, UG_INT64)},
    {"clz", run_integer, INTEGER(UG_OP_CLZ, UG_UINT32)},
    {"clzl*", run_integer, INTEGER(UG_OP_CLZ, UG_UINT64)},
    {"popcount*", run_integer, INTEGER(UG_OP_POPC, UG_UINT64)},
    {"ctz*", run_ctz},
    {"ffs*", run_ctz, 1},
    {"expect", run_first_argument},
    {"assume_aligned", run_first_argument},
    {"launder", run_first_argument},
    {"__errno_location", run_errno},
    {"exit", run_exit},
    {"abort", run_exit, true},
    {"__assertfail", run_failed_assert},
    {"__assert_fail", run_failed_assert},
    {"unsupported", run_unsupported},
    {"_ZSt16__throw_*", run_throw},
    {"_ZSt17__throw_*", run_throw},
    {"_ZSt19__throw_*", run_throw},
    {"_ZSt20__throw_*", run_throw},
    {"_ZSt24__throw_*", run_throw},
    {"_ZSt25__throw_*", run_throw},
    {"_ZSt28__throw_*", run_throw},
    {"printf", ug_extern_constant},
    {"fprintf", ug_extern_constant},
    {"vfprintf", ug_extern_constant},
    {"puts", ug_extern_constant},
    {"fputs", ug_extern_constant},
    {"putchar", ug_extern_constant},
    {"fputc", ug_extern_constant},
    {"perror", ug_extern_constant},
    {"fflush", ug_extern_constant},
    {"getenv", ug_extern_constant},
    {"prefetch", ug_extern_constant},
    {"clock", ug_extern_constant},
    {"_ZNSt6chrono*", ug_extern_constant},
    {"time", run_clear, sizeof(time_t)},
    {"gettimeofday", run_clear, sizeof(struct timeval)},
    {"clock_gettime", run_clock_gettime},
    {"omp_get_num_threads", ug_extern_constant, 1},
    {"omp_get_max_threads", ug_extern_constant, 1},
    {"omp_get_num_procs", ug_extern_constant, 1},
    {"omp_*", ug_extern_constant},
    {0},
};

struct ug_library ug_libc(struct ug_arena *arena, struct ug_device_heap *heap)
{
    struct ug_libc *libc = UG_NEW(arena, struct ug_libc, 1);
    libc->heap = heap;
    initstate_r(1, libc->random_state, sizeof libc->random_state, &libc->random);
    return (struct ug_library){rows, libc};
}
