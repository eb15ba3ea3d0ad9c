/* tests/fuzz/mark.c: a libFuzzer target for the marking pass. The first byte chooses which repair
 * applies to the first few lines. */
#include "gpu/embedded.h"
#include "gpu/mark/device.h"
#include "tests/fuzz/target.h"

enum { REPAIRED_LINES = 12 };

static size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    struct ug_arena arena = {0};
    const char *file = "/a.cu";
    const char *text = ug_format(&arena, "# 1 \"%s\"\n%.*s", file, (int)size - 1,
                                 ug_strndup(&arena, (const char *)data + 1, size - 1));
    struct ug_repairs repairs = {0};
    struct ug_diagnostics errors = {0};
    for (int line = 1; line <= REPAIRED_LINES; line++) {
        enum ug_repair_kind kind = data[0] / 2 % (UG_KEEP_FUNCTION + 1);
        UG_PUSH(&arena, repairs, (struct ug_repair){kind, {file, line}, "a"});
        UG_PUSH(&arena, errors,
                (struct ug_diagnostic){{file, line}, {file, line}, "constant value", ""});
    }
    struct ug_marked marked;
    struct ug_error err;
    if (ug_mark_device_code(&arena, text, "/cuda/", repairs, &marked, &err)) {
        /* Only a raw string can take a line break with it when it is removed or copied. */
        if (!strstr(text, "R\"") && !strstr(text, "\\\n") &&
            count_lines(marked.text) != count_lines(text) + count_lines(ug_hide_source) + 2)
            abort();
        ug_plan_device_repairs(&arena, &marked, errors, &repairs);
    }
    ug_arena_free(&arena);
    return 0;
}
