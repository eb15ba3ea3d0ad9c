/* tests/fuzz/data.c: a libFuzzer target for the readers of tables and .npy files. */
#include "harness/case/data.h"
#include "harness/case/npy.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* A name that says nothing leaves the reader to tell text from raw bytes. */
    const char *name = size % 3 ? "a.csv" : "a.dat";
    if (ug_is_npy((const char *)data, size))
        name = "a.npy";
    save(name, data, size);
    const struct ug_data_request requests[] = {{0}, {"x", true, size % UG_TYPE_COUNT}};
    for (size_t k = 0; k < UG_COUNT(requests); k++) {
        struct ug_arena arena = {0};
        struct ug_data read;
        struct ug_error err;
        if (ug_data_read(&arena, name, &requests[k], &read, &err)) {
            size_t count = read.shape.count ? 1 : read.array.count;
            UG_EACH (extent, read.shape)
                count *= *extent;
            if (count != read.array.count)
                abort();
            ug_array_bits(&read.array, count - 1);
        }
        ug_arena_free(&arena);
    }
    return 0;
}
