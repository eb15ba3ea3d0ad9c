/* reference/device/libc.h: the C and C++ libraries. Output goes nowhere, and clocks stand still, so
 * that every run of a case sees the same world. */
#pragma once
#include "reference/device/heap.h"

struct ug_library ug_libc(struct ug_arena *arena, struct ug_device_heap *heap);
