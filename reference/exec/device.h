/* reference/exec/device.h: what the CUDA runtime says when asked about the device. It describes an
 * H100, with the limits of a launch taken from the case. */
#pragma once
#include "reference/exec/externs.h"

uint64_t ug_extern_device_attribute(const struct ug_call *call);

/* Fills the cudaFuncAttributes at `address`. */
void ug_describe_kernel(const struct ug_call *call, uint64_t address,
                        const struct ug_function *kernel);
/* How many such blocks fit on one multiprocessor. */
uint64_t ug_resident_blocks(const struct ug_machine *m, const struct ug_function *kernel,
                            uint32_t threads, uint64_t dynamic_shared);
