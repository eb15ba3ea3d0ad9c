/* tests/case/loading.h: loads a case from text, beside empty sources. */
#pragma once
#include "harness/case/case.h"
#include "tests/folder.h"

/* Lines to close a case with. */
#define PORT "port: {source: port.cu, run: \";\"}\n"
#define ORIGINAL "original: {source: original.c, run: \";\"}\n"
#define CHECK "check: {u: {}}\n"
#define BUFFER "buffers: {u: {type: float, count: 4}}\n"

/* The case lives as long as the folder. NULL on failure. */
static inline const struct ug_case *try_load(struct folder *folder, const char *text,
                                             struct ug_case_choice choice, struct ug_error *err)
{
    put_text(folder, "port.cu", "");
    put_text(folder, "original.c", "");
    put_text(folder, "case.yaml", text);
    struct ug_case *loaded = UG_NEW(&folder->arena, struct ug_case, 1);
    bool ok = ug_case_load(loaded, folder->path, &choice, err);
    ug_arena_adopt(&folder->arena, &loaded->arena);
    return ok ? loaded : NULL;
}

static inline const struct ug_case *load_as(struct folder *folder, const char *text,
                                            struct ug_case_choice choice)
{
    struct ug_error err;
    const struct ug_case *loaded = try_load(folder, text, choice, &err);
    if (!loaded) {
        fail_msg("line %d: %s\n%s", err.line, err.message, text);
        abort();
    }
    return loaded;
}

static inline const struct ug_case *load(struct folder *folder, const char *text)
{
    return load_as(folder, text, (struct ug_case_choice){0});
}

static inline const void *values_of(const struct ug_case *loaded, enum ug_side side, size_t buffer)
{
    return loaded->jobs[side].buffers.items[buffer].bytes;
}
