#include "reference/device/services.h"

#include "reference/exec/externs.h"
#include "reference/exec/faults.h"

static uint64_t run_malloc(const struct ug_call *call)
{
    return ug_heap_allocate(call->m, call->state, call->x[0]);
}

static uint64_t run_free(const struct ug_call *call)
{
    ug_heap_free(call->m, call->state, call->x[0]);
    return 0;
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

static uint64_t run_failed_assert(const struct ug_call *call)
{
    const char *why =
        ug_format(&call->m->arena, "assert(%.200s) fails", ug_call_string(call, call->x[0]));
    ug_raise(call->m, &(struct ug_fault){UG_FAULT_ABORT, call->lane, .text = why});
    return 0;
}

static const struct ug_extern rows[] = {
    {"malloc", run_malloc},
    {"__cuda_syscall_aligned_malloc", run_malloc},
    {"_Znwm*", run_malloc},
    {"_Znam*", run_malloc},
    {"free", run_free},
    {"_ZdlPv*", run_free},
    {"_ZdaPv*", run_free},
    {"memcpy", run_memcpy},
    {"memset", run_memset},
    {"__assertfail", run_failed_assert},
    {0},
};

struct ug_library ug_services(struct ug_device_heap *heap)
{
    return (struct ug_library){rows, heap};
}
