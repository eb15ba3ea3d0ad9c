/* tests/folder.h: a temporary folder for a group of tests, and files in it. */
#pragma once
#include <ftw.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "tests/test.h"

struct folder {
    struct ug_arena arena; /* also for whatever the tests need until the group ends */
    char *path;
};

/* For cmocka_run_group_tests: each test's `*state` is then a struct folder. */
static inline int make_folder(void **state)
{
    struct folder *folder = calloc(1, sizeof *folder);
    *state = folder;
    if (!folder)
        return -1;
    const char *parent = getenv("TMPDIR");
    folder->path = ug_format(&folder->arena, "%s/ulpgate-test-XXXXXX", parent ? parent : "/tmp");
    return mkdtemp(folder->path) ? 0 : -1;
}

static inline int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *at)
{
    (void)info, (void)kind, (void)at;
    return remove(path);
}

static inline int remove_folder(void **state)
{
    struct folder *folder = *state;
    int status = nftw(folder->path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    ug_arena_free(&folder->arena);
    free(folder);
    return status;
}

static inline const char *path_in(struct folder *folder, const char *name)
{
    return ug_format(&folder->arena, "%s/%s", folder->path, name);
}

/* Returns the file's path. */
static inline const char *put_bytes(struct folder *folder, const char *name, const void *bytes,
                                    size_t size)
{
    const char *path = path_in(folder, name);
    FILE *out = fopen(path, "wb");
    assert_non_null(out);
    assert_int_equal(fwrite(bytes, 1, size, out), size);
    assert_int_equal(fclose(out), 0);
    return path;
}

static inline const char *put_text(struct folder *folder, const char *name, const char *text)
{
    return put_bytes(folder, name, text, strlen(text));
}

static inline void assert_says(const struct ug_error *err, const char *words)
{
    if (!strstr(err->message, words))
        fail_msg("\"%s\" does not say \"%s\"", err->message, words);
}
