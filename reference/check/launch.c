/* reference/check/launch.c: what a device refuses to launch.
 * The figures are those of the CUDA C++ Programming Guide, "Compute Capabilities". */
#include "reference/check/check.h"
#include "reference/exec/device.h"

enum {
    SHARED_WITHOUT_OPTING_IN = 48 << 10,
    MAX_SHARED = 227 << 10,
    REGISTERS_A_BLOCK = 65536,
    REGISTER_PARTITIONS = 4,
    REGISTERS_AT_A_TIME = 8,
    MAX_BLOCK_DEPTH = 64,
};

UG_PRINTF(4, 5)
static bool refuse(struct ug_machine *m, const struct ug_launch *launch, const char *hint,
                   const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *why = ug_vformat(&m->arena, format, args);
    va_end(args);
    if (!ug_is_news(m, UG_CAUSE_LAUNCH, launch->site, launch->site))
        return false;
    struct ug_finding *finding = ug_report(m, UG_CAUSE_LAUNCH, launch->site, "%s never runs: %s",
                                           launch->kernel->title, why);
    finding->hint = hint;
    ug_finding_note(&m->run->arena, finding, "launch", ug_place_of(m, launch->kernel->site),
                    "number %lu: grid (%u, %u, %u), block (%u, %u, %u)", launch->number,
                    launch->grid[0], launch->grid[1], launch->grid[2], launch->block[0],
                    launch->block[1], launch->block[2]);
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
    if (launch->block[2] > MAX_BLOCK_DEPTH)
        return refuse(m, launch, "move the long side of the block to x",
                      "its blocks have %u threads in z, and the limit is %d", launch->block[2],
                      MAX_BLOCK_DEPTH);
    return true;
}

bool ug_launch_is_legal(struct ug_machine *m, const struct ug_launch *launch)
{
    const struct ug_function *kernel = launch->kernel,
                             *built = kernel->shipping ? kernel->shipping : kernel;
    uint64_t threads = 1;
    if (!has_legal_shape(m, launch, &threads))
        return false;
    if (kernel->max_threads && threads > kernel->max_threads)
        return refuse(m, launch, "raise its __launch_bounds__, or use smaller blocks",
                      "its blocks have %lu threads, and its __launch_bounds__ allow %u", threads,
                      kernel->max_threads);
    uint64_t shared = built->static_shared + launch->dynamic_shared;
    if (shared > MAX_SHARED ||
        (shared > SHARED_WITHOUT_OPTING_IN && launch->dynamic_shared > launch->opted_shared))
        return refuse(m, launch,
                      "above 48 KiB, opt in with cudaFuncSetAttribute(kernel, "
                      "cudaFuncAttributeMaxDynamicSharedMemorySize, bytes)",
                      "its blocks need %lu bytes of shared memory, and the limit is %d", shared,
                      shared > MAX_SHARED ? MAX_SHARED : SHARED_WITHOUT_OPTING_IN);
    uint64_t each = (built->resources.registers + REGISTERS_AT_A_TIME - 1) / REGISTERS_AT_A_TIME *
                    REGISTERS_AT_A_TIME;
    uint64_t together = REGISTER_PARTITIONS * UG_LANES;
    if ((threads + together - 1) / together * together * each > REGISTERS_A_BLOCK)
        return refuse(m, launch, "use smaller blocks, or cap the registers with __launch_bounds__",
                      "%lu threads of %u registers each need more than a block's %d", threads,
                      built->resources.registers, REGISTERS_A_BLOCK);
    uint64_t blocks = (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
    uint64_t resident =
        UG_MULTIPROCESSORS * ug_resident_blocks(m, kernel, threads, launch->dynamic_shared);
    if (launch->workspace && blocks > resident)
        return refuse(
            m, launch, "size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor",
            "a cooperative launch needs all %lu blocks on the device at once, and %lu fit", blocks,
            resident);
    return true;
}
