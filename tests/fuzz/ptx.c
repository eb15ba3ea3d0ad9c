/* tests/fuzz/ptx.c: a libFuzzer target for the PTX loader. The text serves as both builds. */
#include <string.h>

#include "reference/ptx/load.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct ug_arena arena = {0};
    struct ug_error err;
    /* Outside the arena, so that ASan sees a read past the end. */
    char *text = strndup((const char *)data, size);
    struct ug_lifted lifted = {text};
    UG_PUSH(&arena, lifted.user_files, "/a.cu");
    ug_program_load(&arena, &lifted, &lifted, &err);
    ug_program_load_with(&arena, &(struct ug_lifted){text}, NULL,
                         (struct ug_load_options){.plain = true}, &err);
    ug_arena_free(&arena);
    free(text);
    return 0;
}
