/* reference/host/attributes.h: what the CUDA runtime says when asked about the device. */
#pragma once
#include "reference/device/hardware.h"
#include "reference/exec/externs.h"

uint64_t ug_extern_device_attribute(const struct ug_call *call);

/* Fills the cudaFuncAttributes at `address`. */
void ug_describe_kernel(const struct ug_call *call, uint64_t address, struct ug_fit fit);
