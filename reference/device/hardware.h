/* reference/device/hardware.h: what fits on the device. It is an H100, with the limits of a launch
 * taken from the case. */
#pragma once
#include "reference/exec/machine.h"

enum {
    /* Of a multiprocessor. */
    UG_RESIDENT_THREADS = 2048,
    UG_RESIDENT_BLOCKS = 32,
    UG_REGISTERS = 65536,
    UG_SHARED_BYTES = 228 << 10,
    /* Of a block. */
    UG_RESERVED_BYTES = 1024,
    UG_BLOCK_SHARED = 48 << 10,
    UG_OPTED_SHARED = UG_SHARED_BYTES - UG_RESERVED_BYTES,
    UG_BLOCK_DEPTH = 64,
    /* Of a thread. The documents say 512 KiB, and an H200 refuses 511. */
    UG_LOCAL_BYTES = 511 << 10,
};

/* Every run of a case must get the same answers, so all of them describe the shipping build. */
static inline const struct ug_function *ug_as_shipped(const struct ug_function *kernel)
{
    return kernel->shipping ? kernel->shipping : kernel;
}

uint32_t ug_most_threads(const struct ug_limits *limits, const struct ug_function *kernel);
/* How many such blocks fit on one multiprocessor. */
uint64_t ug_resident_blocks(const struct ug_limits *limits, const struct ug_function *kernel,
                            uint32_t threads, uint64_t dynamic_shared);
/* If it is not, that is raised as a fault. */
bool ug_launch_is_legal(struct ug_machine *m, const struct ug_launch *launch,
                        uint64_t opted_shared);
