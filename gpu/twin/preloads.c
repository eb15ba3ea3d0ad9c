/* gpu/twin/preloads.c: the libraries that stand behind a twin when it runs. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "gpu/embedded.h"
#include "gpu/twin.h"
#include "gpu/twin/absent.h"
#include "gpu/twin/elf.h"

static bool write_guest(struct ug_workshop *shop, const void *image, struct ug_error *err)
{
    return ug_write_bytes(ug_format(shop->arena, "%s/" UG_GUEST_LIBRARY, shop->folder),
                          *(const struct ug_bytes *)image, err);
}

bool ug_twin_preloads(struct ug_arena *arena, const struct ug_toolchain *tools,
                      struct ug_deadline deadline, struct ug_strings *paths, struct ug_error *err)
{
    struct ug_bytes image = {ug_guest_image,
                             (uintptr_t)ug_guest_image_end - (uintptr_t)ug_guest_image};
    struct ug_recipe recipe = {tools, deadline, .make = write_guest, .context = &image};
    UG_ADD(arena, &recipe.key, UG_GUEST_LIBRARY, ug_digest(arena, image.start, image.size));
    const char *folder = ug_cached(arena, &recipe, err);
    if (folder)
        UG_ADD(arena, paths, ug_format(arena, "%s/" UG_GUEST_LIBRARY, folder));
    return folder;
}

const char *ug_real_runtime(struct ug_arena *arena, const struct ug_toolchain *tools,
                            struct ug_error *err)
{
    const char *folders[] = {
        ug_format(arena, "%slib64", tools->home), ug_format(arena, "%slib", tools->home),
        ug_format(arena, "%stargets/x86_64-linux/lib", tools->home), "/usr/lib/x86_64-linux-gnu"};
    long major = strtol(tools->version + strlen("CUDA "), NULL, 10);
    for (size_t k = 0; k < UG_COUNT(folders); k++) {
        /* Up to CUDA 11 the soname has a minor version. */
        const char *path =
            ug_format(arena, "%s/libcudart.so.%ld%s", folders[k], major, major < 12 ? ".0" : "");
        if (access(path, R_OK) == 0)
            return path;
    }
    return ug_fail_null(err, UG_CAUSE_MACHINE, UG_NOWHERE,
                        "the toolkit in %s has no libcudart.so.%ld, which a run on a GPU needs",
                        tools->home, major);
}
