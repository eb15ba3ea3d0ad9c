/* tests/fuzz/ptx.c: a libFuzzer target for the PTX loader. The text serves as both builds. */
#include <string.h>

#include "tests/fuzz/target.h"
#include "tests/ptx/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct ug_arena arena = {0};
    struct ug_error err;
    /* Outside the arena, so that ASan sees a read past the end. */
    char *text = strndup((const char *)data, size);
    ug_program_of_units(&arena, unit_of_text(&arena, text, true), (struct ug_pass_options){0},
                        &err);
    ug_arena_free(&arena);
    free(text);
    return 0;
}
