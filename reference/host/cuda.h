/* reference/host/cuda.h: the CUDA runtime of lifted host code, in which everything happens at once
 * and in program order. A call that would fail is a finding, so none returns an error. */
#pragma once
#include "reference/device/device.h"

struct ug_library ug_cuda_runtime(struct ug_emulator *device);
