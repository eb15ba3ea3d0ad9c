/* reference/device/models.h: one GPU of each architecture, for the device to behave as. */
#pragma once
#include <stdint.h>

struct ug_model {
    uint32_t capability; /* 86 for sm_86 */
    const char *name;
    uint32_t multiprocessors, gibibytes, cache_mebibytes;
    uint32_t resident_threads, resident_blocks, shared_bytes; /* of a multiprocessor */
    uint32_t reserved_bytes;                                  /* of shared memory, in each block */
    uint32_t shared_unit; /* a block's shared memory is a multiple of this */
    uint32_t double_slowdown;
};

/* For "sm_90" or "sm_90a". One that is not listed has the limits of the one before it. */
struct ug_model ug_model_of(const char *arch);

/* The most shared memory that a block can opt in to. */
static inline uint32_t ug_opted_shared(const struct ug_model *model)
{
    return model->shared_bytes - model->reserved_bytes;
}
