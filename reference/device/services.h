/* reference/device/services.h: what CUDA's driver links into a kernel: its heap, copies and
 * assertions. Printing is in output.h, and launching in nested.h. */
#pragma once
#include "reference/device/heap.h"

struct ug_library ug_services(struct ug_device_heap *heap);
