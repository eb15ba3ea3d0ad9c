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
    KERNEL_ATTRIBUTES_SIZE = 144,
};

/* By cudaDeviceAttr. */
uint64_t ug_extern_device_attribute(const struct ug_call *call)
{
    const struct ug_limits *limits = &call->m->options->limits;
    const uint32_t values[] = {
        [1] = limits->block,
        [2] = 1024,
        [3] = 1024,
        [4] = 64,
        [5] = limits->grid[0],
        [6] = limits->grid[1],
        [7] = limits->grid[2],
        [8] = BLOCK_SHARED,
        [9] = 64 << 10,
        [10] = UG_LANES,
        [12] = REGISTERS,
        [16] = UG_MULTIPROCESSORS,
        [38] = 50 << 20,
        [39] = THREADS,
        [75] = 9,
        [81] = SHARED,
        [82] = REGISTERS,
        [95] = 1,
        [97] = SHARED - RESERVED_SHARED,
        [106] = BLOCKS,
        [111] = RESERVED_SHARED,
    };
    ug_call_write(call, call->x[0], 4, call->x[1] < UG_COUNT(values) ? values[call->x[1]] : 0);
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
