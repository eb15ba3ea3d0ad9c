/* harness/case/npy.h: NumPy's .npy files. */
#pragma once
#include "harness/base/array.h"
#include "harness/base/error.h"

/* Writes `array` with the given dimensions, or flat if there are none. A high-precision array is
 * rounded to double; bfloat16, which NumPy lacks, is widened to float. */
bool ug_npy_write(const char *path, const struct ug_array *array, const size_t *shape,
                  size_t dimensions, struct ug_error *err);
