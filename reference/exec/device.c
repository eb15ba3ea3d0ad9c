/* Attribute numbers and offsets are those of CUDA 13's driver_types.h. */
#include "reference/exec/device.h"

enum {
    THREADS = 2048, /* these four are a multiprocessor's */
    BLOCKS = 32,
    REGISTERS = 65536,
    SHARED = 228 << 10,
    BLOCK_SHARED = 48 << 10,
    RESERVED_SHARED = 1024,
    REGISTER_UNIT = 256,
    PROPERTIES_SIZE = 1008,
    TOTAL_MEMORY_AT = 288,
    KERNEL_ATTRIBUTES_SIZE = 144,
};

static const uint64_t total_memory = 80ULL << 30;

/* Calls `tell` with each cudaDeviceAttr, its offset in cudaDeviceProp, and its value. Every value
 * fits the low half of a size_t. */
static void list_properties(const struct ug_call *call,
                            void (*tell)(const struct ug_call *, const uint32_t[3]))
{
    const struct ug_limits *limits = &call->m->options->limits;
    const uint32_t properties[][3] = {
        {1, 320, limits->block},
        {2, 324, 1024}, /* maxThreadsDim */
        {3, 328, 1024},
        {4, 332, 64},
        {5, 336, limits->grid[0]},
        {6, 340, limits->grid[1]},
        {7, 344, limits->grid[2]},
        {8, 296, BLOCK_SHARED},
        {9, 352, 64 << 10}, /* totalConstMem */
        {10, 308, UG_LANES},
        {11, 312, INT32_MAX}, /* memPitch */
        {12, 304, REGISTERS},
        {14, 368, 512},      /* textureAlignment */
        {16, 384, 132},      /* multiProcessorCount */
        {19, 392, 1},        /* canMapHostMemory */
        {31, 560, 1},        /* concurrentKernels */
        {37, 592, 5120},     /* memoryBusWidth */
        {38, 596, 50 << 20}, /* l2CacheSize */
        {39, 604, THREADS},
        {41, 588, 1}, /* unifiedAddressing */
        {75, 360, 9}, /* major */
        {81, 624, SHARED},
        {82, 632, REGISTERS},
        {83, 636, 1}, /* managedMemory */
        {97, 672, SHARED - RESERVED_SHARED},
        {106, 688, BLOCKS},
        {111, 696, RESERVED_SHARED},
    };
    for (size_t k = 0; k < UG_COUNT(properties); k++)
        tell(call, properties[k]);
}

static void tell_if_asked(const struct ug_call *call, const uint32_t property[3])
{
    if (property[0] == call->x[1])
        ug_call_write(call, call->x[0], 4, property[2]);
}

static void tell_in_place(const struct ug_call *call, const uint32_t property[3])
{
    ug_call_write(call, call->x[0] + property[1], 4, property[2]);
}

uint64_t ug_extern_device_attribute(const struct ug_call *call)
{
    ug_call_write(call, call->x[0], 4, 0);
    list_properties(call, tell_if_asked);
    return 0;
}

uint64_t ug_extern_device_properties(const struct ug_call *call)
{
    static const char name[] = "emulated";
    ug_set_memory(call->m, call->lane, call->x[0], 0, PROPERTIES_SIZE);
    for (size_t at = 0; name[at]; at++)
        ug_call_write(call, call->x[0] + at, 1, (uint8_t)name[at]);
    ug_call_write(call, call->x[0] + TOTAL_MEMORY_AT, 8, total_memory);
    list_properties(call, tell_in_place);
    return 0;
}

uint64_t ug_extern_memory_size(const struct ug_call *call)
{
    ug_call_write(call, call->x[0], 8, total_memory);
    ug_call_write(call, call->x[1], 8, total_memory);
    return 0;
}

/* Every run of a case must get the same answers, so all of them describe the shipping build. */
static const struct ug_function *as_shipped(const struct ug_function *kernel)
{
    return kernel->shipping ? kernel->shipping : kernel;
}

/* Registers are given out by the warp, from four files. */
static uint32_t warps_with_registers(const struct ug_function *kernel)
{
    uint32_t units = (UG_MAX(kernel->resources.registers, 1) * UG_LANES - 1) / REGISTER_UNIT + 1;
    return REGISTERS / 4 / (units * REGISTER_UNIT) * 4;
}

static uint32_t most_threads(const struct ug_machine *m, const struct ug_function *kernel)
{
    uint32_t most = UG_MIN(m->options->limits.block, warps_with_registers(kernel) * UG_LANES);
    return kernel->max_threads ? UG_MIN(most, kernel->max_threads) : most;
}

void ug_describe_kernel(const struct ug_call *call, uint64_t address,
                        const struct ug_function *kernel)
{
    uint64_t opted = call->m->shared_limits[kernel->index];
    kernel = as_shipped(kernel);
    const uint64_t fields[][2] = {
        {0, kernel->static_shared},
        {16, kernel->resources.frame_bytes},
        {24, most_threads(call->m, kernel)},
        {28, kernel->resources.registers},
        {32, 90}, /* ptxVersion */
        {36, 90}, /* binaryVersion */
        {44, opted ? opted : BLOCK_SHARED - kernel->static_shared},
    };
    ug_set_memory(call->m, call->lane, address, 0, KERNEL_ATTRIBUTES_SIZE);
    for (size_t k = 0; k < UG_COUNT(fields); k++)
        ug_call_write(call, address + fields[k][0], 4, (uint32_t)fields[k][1]);
}

uint64_t ug_resident_blocks(const struct ug_machine *m, const struct ug_function *kernel,
                            uint32_t threads, uint64_t dynamic_shared)
{
    kernel = as_shipped(kernel);
    if (!threads || threads > most_threads(m, kernel) || dynamic_shared > SHARED)
        return 0;
    uint64_t warps = UG_MIN(warps_with_registers(kernel), THREADS / UG_LANES);
    uint64_t by_warps = warps / ((threads - 1) / UG_LANES + 1);
    uint64_t by_shared = SHARED / (kernel->static_shared + dynamic_shared + RESERVED_SHARED);
    return UG_MIN(UG_MIN(by_warps, by_shared), BLOCKS);
}
