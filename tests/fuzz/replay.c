/* tests/fuzz/replay.c: gives a fuzz target every file of some folders, without libFuzzer.
 * usage: replay-TARGET FOLDER... with absolute paths. A folder that is missing counts as empty. */
#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "tests/fuzz/target.h"

enum { LARGEST_INPUT = 1 << 20 };

static bool replay(struct ug_arena *arena, const char *path)
{
    struct ug_error err;
    size_t size;
    const char *bytes = ug_file_read(arena, path, LARGEST_INPUT, &size, &err);
    fprintf(stderr, "%s\n", bytes ? path : err.message);
    /* With no byte to spare, so that ASan sees a read past the end. */
    uint8_t *exact = bytes ? malloc(size ? size : 1) : NULL;
    if (!exact)
        return false;
    LLVMFuzzerTestOneInput(memcpy(exact, bytes, size), size);
    free(exact);
    return true;
}

static glob_t files_here(void)
{
    glob_t files = {0};
    glob("*", 0, NULL, &files);
    return files;
}

int main(int argc, char **argv)
{
    struct ug_arena arena = {0};
    struct ug_strings inputs = {0};
    for (int k = 1; k < argc; k++) {
        glob_t files = chdir(argv[k]) == 0 ? files_here() : (glob_t){0};
        for (size_t j = 0; j < files.gl_pathc; j++)
            UG_ADD(&arena, &inputs, ug_format(&arena, "%s/%s", argv[k], files.gl_pathv[j]));
        globfree(&files);
    }
    char scratch[] = "/tmp/ulpgate-replay-XXXXXX";
    if (!mkdtemp(scratch) || chdir(scratch) != 0)
        abort();
    bool ok = inputs.count > 0;
    UG_EACH (path, inputs)
        ok &= replay(&arena, *path);
    glob_t written = files_here();
    for (size_t k = 0; k < written.gl_pathc; k++)
        unlink(written.gl_pathv[k]);
    globfree(&written);
    rmdir(scratch);
    ug_arena_free(&arena);
    return !ok;
}
