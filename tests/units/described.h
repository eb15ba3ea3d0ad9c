/* tests/units/described.h: sources in a temporary folder, described and read back as units. */
#pragma once
#include <sys/stat.h>

#include "base/text.h"
#include "base/unit.h"
#include "gpu/unit/describe.h"
#include "tests/folder.h"

static struct ug_error err;

#define assert_done(call)                                                                          \
    do {                                                                                           \
        if (!(call))                                                                               \
            fail_msg("%s:%d: %s", err.file, err.line, err.message);                                \
    } while (0)

/* The text of the unit of the file `name`, which is written first; or NULL. `flags` are split at
 * blanks. */
static inline const char *unit_text(struct folder *folder, const char *name, const char *source,
                                    const char *flags)
{
    static struct ug_toolchain tools;
    struct ug_arena *arena = &folder->arena;
    assert_done(tools.nvcc || ug_toolchain_find(arena, &tools, &err));
    struct ug_code code = {folder->path};
    UG_PUSH(arena, code.files, put_text(folder, name, source));
    for (char *rest = ug_strdup(arena, flags), *flag; *flags && (flag = strsep(&rest, " "));)
        UG_PUSH(arena, code.flags, flag);
    return ug_describe_unit(arena, &(struct ug_build){&tools, &code}, name, &err);
}

/* Adds the unit to those of `program`, and reads them all. */
static inline struct ug_units describe(struct folder *folder, const char *program, const char *name,
                                       const char *source, const char *flags)
{
    struct ug_units units;
    const char *text = unit_text(folder, name, source, flags);
    assert_done(text);
    mkdir(path_in(folder, program), 0700);
    put_text(folder, ug_format(&folder->arena, "%s/%s", program, name), text);
    assert_done(ug_units_read(&folder->arena, path_in(folder, program), NULL, &units, &err));
    return units;
}
