/* The figures are those of the CUDA C++ Programming Guide, "Compute Capabilities". */
#include "reference/device/hardware.h"

#include "reference/exec/faults.h"

enum { REGISTER_FILES = 4, REGISTERS_AT_A_TIME = 8 };

/* Registers are given out by the warp. */
static uint32_t warps_with_registers(const struct ug_function *kernel)
{
    uint32_t units =
        (UG_MAX(ug_as_shipped(kernel)->resources.registers, 1) - 1) / REGISTERS_AT_A_TIME + 1;
    return UG_REGISTERS / REGISTER_FILES / (units * REGISTERS_AT_A_TIME * UG_LANES) *
           REGISTER_FILES;
}

uint32_t ug_most_threads(const struct ug_limits *limits, const struct ug_function *kernel)
{
    uint32_t most = UG_MIN(limits->block, warps_with_registers(kernel) * UG_LANES),
             bound = ug_as_shipped(kernel)->max_threads;
    return bound ? UG_MIN(most, bound) : most;
}

uint64_t ug_resident_blocks(const struct ug_limits *limits, const struct ug_function *kernel,
                            uint32_t threads, uint64_t dynamic_shared)
{
    if (!threads || threads > ug_most_threads(limits, kernel) || dynamic_shared > UG_SHARED_BYTES)
        return 0;
    uint64_t warps = UG_MIN(warps_with_registers(kernel), UG_RESIDENT_THREADS / UG_LANES);
    uint64_t by_warps = warps / ((threads - 1) / UG_LANES + 1);
    uint64_t by_shared = UG_SHARED_BYTES / (ug_as_shipped(kernel)->static_shared + dynamic_shared +
                                            UG_RESERVED_BYTES);
    return UG_MIN(UG_MIN(by_warps, by_shared), UG_RESIDENT_BLOCKS);
}

UG_PRINTF(4, 5)
static bool refuse(struct ug_machine *m, const struct ug_launch *launch, const char *hint,
                   const char *format, ...)
{
    va_list args;
    va_start(args, format);
    ug_raise(m, &(struct ug_fault){UG_FAULT_LAUNCH, .launch = launch,
                                   .text = ug_vformat(&m->arena, format, args), hint});
    va_end(args);
    return false;
}

static bool has_legal_shape(struct ug_machine *m, const struct ug_launch *launch, uint64_t *threads)
{
    const struct ug_limits *limits = &m->options->limits;
    for (int axis = 0; axis < 3; axis++) {
        if (!launch->grid[axis] || !launch->block[axis])
            return refuse(
                m, launch,
                "round the number of blocks up, and skip the launch when there is no work",
                "its %s has a size of 0 in %c", launch->grid[axis] ? "block" : "grid", 'x' + axis);
        if (launch->grid[axis] > limits->grid[axis])
            return refuse(
                m, launch,
                "cap the grid and loop over it in the kernel, or spread it over another axis",
                "its grid has %u blocks in %c, and the limit is %u", launch->grid[axis], 'x' + axis,
                limits->grid[axis]);
        *threads = UG_MIN(*threads * launch->block[axis], (uint64_t)UINT32_MAX);
    }
    uint32_t most = UG_MIN(limits->block, 1024U);
    if (*threads > most)
        return refuse(
            m, launch,
            "use smaller blocks and more of them; the grid comes first in <<<grid, block>>>",
            "its blocks have %lu threads, and the limit is %u", *threads, most);
    if (launch->block[2] > UG_BLOCK_DEPTH)
        return refuse(m, launch, "move the long side of the block to x",
                      "its blocks have %u threads in z, and the limit is %d", launch->block[2],
                      UG_BLOCK_DEPTH);
    return true;
}

bool ug_launch_is_legal(struct ug_machine *m, const struct ug_launch *launch, uint64_t opted_shared)
{
    const struct ug_function *kernel = launch->kernel, *built = ug_as_shipped(kernel);
    uint64_t threads = 1;
    if (!has_legal_shape(m, launch, &threads))
        return false;
    if (kernel->max_threads && threads > kernel->max_threads)
        return refuse(m, launch, "raise its __launch_bounds__, or use smaller blocks",
                      "its blocks have %lu threads, and its __launch_bounds__ allow %u", threads,
                      kernel->max_threads);
    uint64_t shared = built->static_shared + launch->dynamic_shared;
    if (shared > UG_OPTED_SHARED ||
        (shared > UG_BLOCK_SHARED && launch->dynamic_shared > opted_shared))
        return refuse(m, launch,
                      "above 48 KiB, opt in with cudaFuncSetAttribute(kernel, "
                      "cudaFuncAttributeMaxDynamicSharedMemorySize, bytes)",
                      "its blocks need %lu bytes of shared memory, and the limit is %d", shared,
                      shared > UG_OPTED_SHARED ? UG_OPTED_SHARED : UG_BLOCK_SHARED);
    if (threads > warps_with_registers(kernel) * UG_LANES)
        return refuse(m, launch, "use smaller blocks, or cap the registers with __launch_bounds__",
                      "%lu threads of %u registers each need more than a block's %d", threads,
                      built->resources.registers, UG_REGISTERS);
    uint64_t local = built->resources.frame_bytes;
    if (local >= UG_LOCAL_BYTES)
        return refuse(m, launch,
                      "move the large local arrays to global memory, with a slice for each thread",
                      "each thread needs %lu bytes of local memory, and must have less than %d",
                      local, UG_LOCAL_BYTES);
    uint64_t blocks = (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
    uint64_t resident = UG_MULTIPROCESSORS * ug_resident_blocks(&m->options->limits, kernel,
                                                                threads, launch->dynamic_shared);
    if (launch->workspace && blocks > resident)
        return refuse(
            m, launch, "size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor",
            "a cooperative launch needs all %lu blocks on the device at once, and %lu fit", blocks,
            resident);
    return true;
}
