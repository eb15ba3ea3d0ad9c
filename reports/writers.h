/* reports/writers.h: a function for each row of formats.def. The caller checks `out` for errors. */
#pragma once
#include <stdio.h>

#include "base/result.h"

#define ULPGATE_FORMAT(constant, name, help)                                                       \
    void ug_##name##_write(FILE *out, const struct ug_results *results);
#include "reports/formats.def"
