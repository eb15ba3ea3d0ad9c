/* tests/fuzz/case.c: a libFuzzer target for the case loader. Its input is a case file. */
#include <stdlib.h>

#include "harness/case/case.h"
#include "tests/fuzz/target.h"

enum { MAX_ELEMENTS = 1 << 12 };

/* A slash must be a division, so that paths stay among the samples. */
static bool names_another_folder(const uint8_t *data, size_t size)
{
    for (size_t i = 0; i + 1 < size; i++)
        if (data[i] == '/' && data[i + 1] != ' ')
            return true;
    return false;
}

static bool loads_and_is_small(const char *path, const struct ug_case_choice *choice)
{
    struct ug_case loaded;
    struct ug_error err = {0};
    bool ok = ug_case_load(&loaded, path, choice, &err);
    if (!ok && !*err.message)
        abort();
    UG_EACH (buffer, loaded.jobs[UG_PORT].buffers)
        ok &= buffer->count <= MAX_ELEMENTS;
    ug_arena_free(&loaded.arena);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (names_another_folder(data, size))
        return 0;
    save("port.cu", "", 0);
    save("t.csv", "x,y\n1,2\n3,4.5\n", 14);
    save("case.yaml", data, size);
    struct ug_case_choice choice = {.small = size % 2, .variant = size % 3 == 0, .skip_data = true};
    if (loads_and_is_small("case.yaml", &choice)) {
        choice.skip_data = false;
        loads_and_is_small("case.yaml", &choice);
    }
    return 0;
}
