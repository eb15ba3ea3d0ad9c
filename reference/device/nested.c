#include "reference/device/nested.h"

#include "reference/exec/storage.h"

enum { TAIL_STREAM = 3, NEW_STREAM = 16, INVALID_VALUE = 1, OUT_OF_MEMORY = 2 };

/* A launch is asked for by the kernel of the analysis build. */
static const struct ug_function *kernel_at(const struct ug_program *program, uint64_t address)
{
    UG_EACH (each, program->functions) {
        const struct ug_function *kernel = *each;
        uint64_t index = address - ug_kind_bits(UG_AT_FUNCTION);
        if (kernel->shipping && (kernel->index == index || kernel->shipping->index == index))
            return kernel;
    }
    return NULL;
}

/* kernel, grid, block, shared bytes */
static uint64_t run_prepare(const struct ug_call *call)
{
    struct ug_machine *m = call->m;
    struct ug_nested_launches *nested = call->state;
    struct ug_launch_request request = {kernel_at(m->now.program, call->x[0]),
                                        .shared = (uint32_t)call->x[3],
                                        .site = ug_site_now(&m->now)};
    if (!request.kernel) {
        ug_give_up(&m->now, UG_CAUSE_UNSUPPORTED,
                   "a kernel launches one whose code is not among the program's");
        return 0;
    }
    for (int axis = 0; axis < 3; axis++) {
        request.grid[axis] = (uint32_t)ug_call_read(call, call->x[1] + 4 * axis, 4);
        request.block[axis] = (uint32_t)ug_call_read(call, call->x[2] + 4 * axis, 4);
    }
    request.params = ug_allocate(m, request.kernel->param_bytes, UG_ANYWHERE);
    return UG_PUSH(&m->arena, nested->prepared, request)->params;
}

/* parameters, stream */
static uint64_t run_launch(const struct ug_call *call)
{
    struct ug_nested_launches *nested = call->state;
    for (size_t k = nested->prepared.count; k--;) {
        struct ug_launch_request request = nested->prepared.items[k];
        if (request.params != call->x[0])
            continue;
        nested->prepared.items[k] = nested->prepared.items[--nested->prepared.count];
        if (call->x[1] == TAIL_STREAM)
            UG_PUSH(&call->m->arena, nested->tails, request);
        else
            UG_PUSH(&call->m->arena, nested->issued, request);
        return 0;
    }
    return INVALID_VALUE;
}

static uint64_t run_create_stream(const struct ug_call *call)
{
    ug_call_write(call, call->x[0], 8, NEW_STREAM);
    return 0;
}

static uint64_t run_malloc(const struct ug_call *call)
{
    struct ug_nested_launches *nested = call->state;
    uint64_t address = ug_heap_allocate(call->m, nested->heap, call->x[1]);
    ug_call_write(call, call->x[0], 8, address);
    return address ? 0 : OUT_OF_MEMORY;
}

static uint64_t run_free(const struct ug_call *call)
{
    struct ug_nested_launches *nested = call->state;
    ug_heap_free(call->m, nested->heap, call->x[0]);
    return 0;
}

static uint64_t run_nothing(UG_UNUSED const struct ug_call *call)
{
    return 0;
}

/* A launch that would fail is a finding, so there is never an error to get. */
static const struct ug_extern rows[] = {
    {"cudaGetParameterBufferV2", run_prepare},
    {"cudaLaunchDeviceV2*", run_launch},
    {"cudaStreamCreateWithFlags", run_create_stream},
    {"cudaStreamDestroy", run_nothing},
    {"cudaGetLastError", run_nothing},
    {"cudaPeekAtLastError", run_nothing},
    {"cudaMalloc", run_malloc},
    {"cudaFree", run_free},
    {0},
};

struct ug_library ug_nested_library(struct ug_nested_launches *nested)
{
    return (struct ug_library){rows, nested};
}

bool ug_next_nested_launch(struct ug_machine *m, struct ug_nested_launches *nested,
                           struct ug_launch_request *request)
{
    while (nested->tails.count)
        UG_PUSH(&m->arena, nested->waiting, nested->tails.items[--nested->tails.count]);
    while (nested->issued.count)
        UG_PUSH(&m->arena, nested->waiting, nested->issued.items[--nested->issued.count]);
    if (!nested->waiting.count || m->status.stopped)
        return false;
    *request = nested->waiting.items[--nested->waiting.count];
    return true;
}
