/* tests/fuzz/data.c: a libFuzzer target for the readers of tables and .npy files. */
#include "harness/case/npy.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *name = ug_is_npy((const char *)bytes, size) ? "a.npy" : "a.csv";
    save(name, bytes, size);
    const struct ug_data_request requests[] = {{0}, {"x", true, size % UG_TYPE_COUNT}};
    for (size_t k = 0; k < UG_COUNT(requests); k++) {
        struct ug_arena arena = {0};
        struct ug_data data;
        struct ug_error err;
        if (ug_data_read(&arena, name, &requests[k], &data, &err)) {
            size_t count = data.shape.count ? 1 : data.array.count;
            UG_EACH (extent, data.shape)
                count *= *extent;
            if (count != data.array.count)
                abort();
            ug_array_bits(&data.array, count - 1);
        }
        ug_arena_free(&arena);
    }
    return 0;
}
