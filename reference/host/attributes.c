/* Attribute numbers and offsets are those of CUDA 13's driver_types.h. */
#include "reference/host/attributes.h"

#include "reference/device/hardware.h"

enum { KERNEL_ATTRIBUTES_SIZE = 144 };

/* By cudaDeviceAttr. */
uint64_t ug_extern_device_attribute(const struct ug_call *call)
{
    const struct ug_limits *limits = &call->m->options->limits;
    const struct ug_model model = ug_model_of("sm_90");
    const uint32_t values[] = {
        [1] = limits->block,
        [2] = 1024,
        [3] = 1024,
        [4] = UG_BLOCK_DEPTH,
        [5] = limits->grid[0],
        [6] = limits->grid[1],
        [7] = limits->grid[2],
        [8] = UG_BLOCK_SHARED,
        [9] = 64 << 10,
        [10] = UG_LANES,
        [12] = UG_REGISTERS,
        [16] = UG_MULTIPROCESSORS,
        [38] = 50 << 20,
        [39] = model.resident_threads,
        [75] = 9,
        [81] = model.shared_bytes,
        [82] = UG_REGISTERS,
        [95] = 1,
        [97] = ug_opted_shared(&model),
        [106] = model.resident_blocks,
        [111] = model.reserved_bytes,
        [115] = 1,
    };
    ug_call_write(call, call->x[0], 4, call->x[1] < UG_COUNT(values) ? values[call->x[1]] : 0);
    return 0;
}

void ug_describe_kernel(const struct ug_call *call, uint64_t address, struct ug_fit fit)
{
    const struct ug_function *kernel = ug_as_shipped(fit.kernel);
    const uint64_t fields[][2] = {
        {0, kernel->static_shared},
        {16, kernel->resources.frame_bytes},
        {24, ug_most_threads(fit)},
        {28, kernel->resources.registers},
        {32, 90}, /* ptxVersion */
        {36, 90}, /* binaryVersion */
        {44, ug_most_dynamic_shared(fit)},
    };
    ug_set_memory(call->m, call->lane, address, 0, KERNEL_ATTRIBUTES_SIZE);
    for (size_t k = 0; k < UG_COUNT(fields); k++)
        ug_call_write(call, address + fields[k][0], 4, (uint32_t)fields[k][1]);
}
