/* tests/fuzz/target.h: what fuzz targets share. Run one in an empty folder: it writes there. */
#pragma once
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void save(const char *name, const void *bytes, size_t size)
{
    FILE *out = fopen(name, "wb");
    if (!out || fwrite(bytes, 1, size, out) != size || fclose(out) != 0)
        abort();
}
