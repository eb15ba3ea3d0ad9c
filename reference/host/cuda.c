#include "reference/host/cuda.h"

#include "base/text.h"
#include "reference/device/hardware.h"
#include "reference/host/attributes.h"

/* Values from the toolkit's driver_types.h. */
enum {
    LIMIT_STACK_SIZE = 0,
    LIMIT_HEAP_SIZE = 2,
    ATTRIBUTE_MAX_DYNAMIC_SHARED = 8,
    PITCH_ALIGNMENT = 512,
    RUNTIME_VERSION = 13000,
};

struct lifted_runtime {
    struct ug_emulator *device;
    UG_LIST(struct ug_launch_request)
    pending; /* launches whose arguments the host is still storing */
};

static struct ug_emulator *device_of(const struct ug_call *call)
{
    return ((struct lifted_runtime *)call->state)->device;
}

static struct ug_device_settings *settings_of(const struct ug_call *call)
{
    return &device_of(call)->settings;
}

static const struct ug_function *kernel_at(struct ug_machine *m, uint64_t address)
{
    uint64_t index = address - ug_kind_bits(UG_AT_FUNCTION);
    const struct ug_function *kernel =
        index < m->now.program->functions.count ? m->now.program->functions.items[index] : NULL;
    if (kernel && kernel->is_kernel && kernel->source)
        return kernel;
    ug_give_up(&m->now, UG_CAUSE_UNSUPPORTED,
               "the code of this kernel is not among the sources: add the file that defines it");
    return NULL;
}

static uint64_t run_get_parameter_buffer(const struct ug_call *call)
{
    struct ug_machine *m = call->m;
    struct ug_launch_request pending = {kernel_at(m, call->x[0]), .shared = (uint32_t)call->x[3]};
    if (m->now.launch)
        ug_give_up(&m->now, UG_CAUSE_UNSUPPORTED,
                   "a kernel launches a kernel: dynamic parallelism is not supported");
    if (m->status.stopped || !pending.kernel)
        return 0;
    for (int axis = 0; axis < 3; axis++) {
        pending.grid[axis] = (uint32_t)ug_call_read(call, call->x[1] + 4 * axis, 4);
        pending.block[axis] = (uint32_t)ug_call_read(call, call->x[2] + 4 * axis, 4);
    }
    pending.params = ug_allocate(m, pending.kernel->param_bytes, UG_ANYWHERE);
    return UG_PUSH(&m->arena, ((struct lifted_runtime *)call->state)->pending, pending)->params;
}

/* Lifting makes one variable of what the host and the device each have their own of. */
static bool passes_variable(struct ug_machine *m, uint64_t params)
{
    const struct ug_storage *storage = ug_allocation_at(m, params);
    for (uint64_t at = 0; storage && at + 8 <= storage->size; at += 8) {
        uint64_t address = *(const ug_long_word *)(storage->bytes + at);
        uint64_t number = address >> UG_ALLOCATION_SHIFT;
        if (number && number < m->now.program->variables.count &&
            address - ug_allocation_address(number) < m->heap->allocations.items[number].size)
            return true;
    }
    return false;
}

static uint64_t run_launch(const struct ug_call *call)
{
    struct lifted_runtime *runtime = call->state;
    struct ug_machine *m = call->m;
    if (!runtime->pending.count || m->status.stopped)
        return 0;
    struct ug_launch_request request = runtime->pending.items[--runtime->pending.count];
    if (m->options->only_launches && passes_variable(m, request.params)) {
        ug_give_up(&m->now, UG_CAUSE_UNSUPPORTED, "a kernel is given the address of a variable");
        return 0;
    }
    ug_emulator_launch(runtime->device, UG_HOST_STREAM, request);
    m->run->facts.failed_in_launch = m->status.failed;
    return 0;
}

/* kernel, grid, block, the arguments' addresses, shared bytes. The variant is "cooperative". */
static uint64_t run_launch_kernel(const struct ug_call *call)
{
    struct lifted_runtime *runtime = call->state;
    struct ug_call start = *call;
    start.x[3] = call->x[4];
    uint64_t params = run_get_parameter_buffer(&start), argument = call->x[3];
    if (!params)
        return 0;
    struct ug_launch_request *pending = &runtime->pending.items[runtime->pending.count - 1];
    pending->is_cooperative = call->variant;
    UG_EACH (param, pending->kernel->params) {
        ug_copy_memory(call->m, call->lane, params + param->offset, ug_call_read(call, argument, 8),
                       param->size);
        argument += 8;
    }
    return run_launch(call);
}

static uint64_t run_malloc(const struct ug_call *call)
{
    ug_call_write(call, call->x[0], 8, ug_allocate(call->m, call->x[1], call->variant));
    return 0;
}

static uint64_t run_malloc_pitch(const struct ug_call *call)
{
    uint64_t pitch = (call->x[2] + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
    ug_call_write(call, call->x[0], 8, ug_allocate(call->m, pitch * call->x[3], UG_ON_DEVICE));
    ug_call_write(call, call->x[1], 8, pitch);
    return 0;
}

static uint64_t run_host_register(const struct ug_call *call)
{
    struct ug_region region = ug_resolve(call->m, call->x[0], false);
    if (region.storage)
        region.storage->owner = UG_ANYWHERE;
    return 0;
}

/* The variant says which end takes the offset in argument 3: 1 the target, 2 the source. */
static uint64_t run_memcpy(const struct ug_call *call)
{
    ug_copy_memory(call->m, call->lane, call->x[0] + (call->variant == 1 ? call->x[3] : 0),
                   call->x[1] + (call->variant == 2 ? call->x[3] : 0), call->x[2]);
    return 0;
}

static uint64_t run_memcpy_2d(const struct ug_call *call)
{
    for (uint64_t row = 0; row < call->x[5] && call->x[4] && !call->m->status.stopped; row++)
        ug_copy_memory(call->m, call->lane, call->x[0] + row * call->x[1],
                       call->x[2] + row * call->x[3], call->x[4]);
    return 0;
}

static uint64_t run_memset(const struct ug_call *call)
{
    ug_set_memory(call->m, call->lane, call->x[0], (uint8_t)call->x[1], call->x[2]);
    return 0;
}

static uint64_t run_memset_2d(const struct ug_call *call)
{
    for (uint64_t row = 0; row < call->x[4] && call->x[3] && !call->m->status.stopped; row++)
        ug_set_memory(call->m, call->lane, call->x[0] + row * call->x[1], (uint8_t)call->x[2],
                      call->x[3]);
    return 0;
}

static uint64_t run_give_address(const struct ug_call *call)
{
    ug_call_write(call, call->x[0], 8, call->x[1]);
    return 0;
}

static uint64_t run_give_int(const struct ug_call *call)
{
    ug_call_write(call, call->x[0], 4, call->variant);
    return 0;
}

static uint64_t run_give_handle(const struct ug_call *call)
{
    ug_call_write(call, call->x[0], 8, 1);
    return 0;
}

static uint64_t run_set_limit(const struct ug_call *call)
{
    if (call->x[0] == LIMIT_STACK_SIZE)
        settings_of(call)->stack_limit = call->x[1];
    if (call->x[0] == LIMIT_HEAP_SIZE)
        settings_of(call)->heap.limit = call->x[1];
    call->m->run->facts.stack_limit =
        UG_MAX(call->m->run->facts.stack_limit, settings_of(call)->stack_limit);
    return 0;
}

static uint64_t run_get_limit(const struct ug_call *call)
{
    ug_call_write(call, call->x[0], 8,
                  call->x[1] == LIMIT_STACK_SIZE  ? settings_of(call)->stack_limit
                  : call->x[1] == LIMIT_HEAP_SIZE ? settings_of(call)->heap.limit
                                                  : 8 << 20);
    return 0;
}

static uint64_t run_set_attribute(const struct ug_call *call)
{
    const struct ug_function *kernel = kernel_at(call->m, call->x[0]);
    if (kernel && call->x[1] == ATTRIBUTE_MAX_DYNAMIC_SHARED)
        settings_of(call)->kernels[kernel->index] =
            (struct ug_kernel_settings){true, .dynamic_shared = (uint32_t)call->x[2]};
    return 0;
}

static uint64_t run_get_attributes(const struct ug_call *call)
{
    const struct ug_function *kernel = kernel_at(call->m, call->x[1]);
    if (kernel)
        ug_describe_kernel(call, call->x[0], ug_fit_of(device_of(call), kernel));
    return 0;
}

static uint64_t run_occupancy(const struct ug_call *call)
{
    const struct ug_function *kernel = kernel_at(call->m, call->x[1]);
    if (kernel)
        ug_call_write(call, call->x[0], 4,
                      ug_resident_blocks(ug_fit_of(device_of(call), kernel), (uint32_t)call->x[2],
                                         call->x[3]));
    return 0;
}

static uint64_t run_error_text(const struct ug_call *call)
{
    static const char text[] = "no error";
    return ug_lend(call->m, text, sizeof text, UG_ANYWHERE);
}

static const struct ug_extern rows[] = {
    {"cudaGetParameterBufferV2", run_get_parameter_buffer},
    {"cudaLaunchDeviceV2*", run_launch},
    {"cudaLaunchKernel", run_launch_kernel, false},
    {"cudaLaunchKernel_ptsz", run_launch_kernel, false},
    {"cudaLaunchCooperativeKernel", run_launch_kernel, true},
    {"cudaLaunchCooperativeKernel_ptsz", run_launch_kernel, true},
    {"cudaMalloc", run_malloc, UG_ON_DEVICE},
    {"cudaMallocAsync", run_malloc, UG_ON_DEVICE},
    {"cudaMallocManaged", run_malloc, UG_ANYWHERE},
    {"cudaMallocHost", run_malloc, UG_ANYWHERE},
    {"cudaHostAlloc", run_malloc, UG_ANYWHERE},
    {"cudaMallocPitch", run_malloc_pitch},
    {"cudaHostRegister", run_host_register},
    {"cudaHostUnregister", ug_extern_constant},
    {"cudaFree", ug_extern_free},
    {"cudaFreeAsync", ug_extern_free},
    {"cudaFreeHost", ug_extern_free},
    {"cudaMemcpy", run_memcpy},
    {"cudaMemcpyAsync*", run_memcpy},
    {"cudaMemcpyToSymbol*", run_memcpy, 1},
    {"cudaMemcpyFromSymbol*", run_memcpy, 2},
    {"cudaMemcpy2D", run_memcpy_2d},
    {"cudaMemcpy2DAsync*", run_memcpy_2d},
    {"cudaMemset", run_memset},
    {"cudaMemsetAsync*", run_memset},
    {"cudaMemset2D*", run_memset_2d},
    {"cudaGetSymbolAddress", run_give_address},
    {"cudaHostGetDevicePointer", run_give_address},
    {"cudaDeviceSetLimit", run_set_limit},
    {"cudaDeviceGetLimit", run_get_limit},
    {"cudaFuncSetAttribute", run_set_attribute},
    {"cudaDeviceGetAttribute", ug_extern_device_attribute},
    {"cudaRuntimeGetVersion", run_give_int, RUNTIME_VERSION},
    {"cudaDriverGetVersion", run_give_int, RUNTIME_VERSION},
    {"cudaFuncGetAttributes", run_get_attributes},
    {"cudaOccupancyMaxActiveBlocksPerMultiprocessor*", run_occupancy},
    {"cudaGetDevice", run_give_int, 0},
    {"cudaGetDeviceCount", run_give_int, 1},
    {"cudaEventElapsedTime*", run_give_int, 0},
    {"cudaEventCreate*", run_give_handle},
    {"cudaStreamCreate*", run_give_handle},
    {"cudaGetErrorString", run_error_text},
    {"cudaGetErrorName", run_error_text},
    {"cudaGetLastError", ug_extern_constant},
    {"cudaPeekAtLastError", ug_extern_constant},
    {"cudaDeviceSynchronize", ug_extern_constant},
    {"cudaThreadSynchronize", ug_extern_constant},
    {"cudaDeviceReset", ug_extern_constant},
    {"cudaSetDevice*", ug_extern_constant},
    {"cudaFuncSetCacheConfig", ug_extern_constant},
    {"cudaDeviceSetCacheConfig", ug_extern_constant},
    {"cudaMemPrefetchAsync*", ug_extern_constant},
    {"cudaMemAdvise*", ug_extern_constant},
    {"cudaProfiler*", ug_extern_constant},
    {"cudaEventRecord*", ug_extern_constant},
    {"cudaEventSynchronize", ug_extern_constant},
    {"cudaEventQuery", ug_extern_constant},
    {"cudaEventDestroy", ug_extern_constant},
    {"cudaStreamSynchronize", ug_extern_constant},
    {"cudaStreamWaitEvent*", ug_extern_constant},
    {"cudaStreamQuery", ug_extern_constant},
    {"cudaStreamDestroy", ug_extern_constant},
    {0},
};

/* The rows that answer as the real runtime would, and so do for ug_run_options.only_launches. */
static const char exact_rows[] =
    "cudaGetParameterBufferV2 cudaLaunchDeviceV2* cudaLaunchKernel cudaLaunchKernel_ptsz "
    "cudaGetErrorString cudaGetErrorName cudaGetLastError cudaPeekAtLastError "
    "cudaDeviceSynchronize cudaThreadSynchronize cudaDeviceSetLimit";

/* The variant is the number of the row. */
static uint64_t run_unless_host_calls(const struct ug_call *call)
{
    const struct ug_extern *row = &rows[call->variant];
    const struct ug_storage *target = strcmp(row->name, "cudaMemset") == 0
                                          ? ug_resolve(call->m, call->x[0], false).storage
                                          : NULL;
    if (!call->m->now.launch && !(target && target->area.buffer && target->owner == UG_ON_DEVICE)) {
        ug_give_up(&call->m->now, UG_CAUSE_UNSUPPORTED, "host code calls %s", row->name);
        return 0;
    }
    struct ug_call inner = *call;
    inner.variant = row->variant;
    return row->run(&inner);
}

struct ug_library ug_cuda_runtime(struct ug_emulator *device)
{
    struct lifted_runtime *runtime = UG_NEW(&device->machine.arena, struct lifted_runtime, 1);
    runtime->device = device;
    if (!device->machine.options->only_launches)
        return (struct ug_library){rows, runtime};
    struct ug_extern *guarded = ug_copy(&device->machine.arena, rows, sizeof rows);
    for (size_t k = 0; rows[k].name; k++)
        if (!ug_listed(rows[k].name, exact_rows))
            guarded[k] = (struct ug_extern){rows[k].name, run_unless_host_calls, k};
    return (struct ug_library){guarded, runtime};
}
