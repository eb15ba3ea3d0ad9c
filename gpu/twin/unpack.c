#include "gpu/twin/unpack.h"

#include <elf.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "gpu/paths.h"
#include "gpu/twin/absent.h"
#include "gpu/twin/link.h"

#define LOADER "/lib64/ld-linux-x86-64.so.2"

struct image {
    const char *name, *path;
    struct ug_cargo cargo; /* empty for a library that has no twin */
};

struct unpacking {
    struct ug_arena *arena;
    const struct ug_toolchain *tools;
    struct ug_deadline deadline;
    UG_LIST(struct image) images; /* the program is the first */
};

static bool add_library(struct unpacking *unpacking, const char *name, const char *path,
                        struct ug_error *err)
{
    struct ug_arena *arena = unpacking->arena;
    UG_EACH (image, unpacking->images)
        if (strcmp(image->name, name) == 0)
            return true;
    struct ug_bytes file = ug_map(path);
    struct ug_cargo cargo = ug_cargo_of(arena, file, path);
    ug_unmap(file);
    if (cargo.count ||
        (!ug_is_closed_library(name) && !ug_is_system_library(arena, unpacking->tools, path)))
        UG_PUSH(arena, unpacking->images,
                (struct image){name, ug_resolved_path(arena, path), cargo});
    return ug_cargo_is_sound(arena, cargo, err);
}

static bool refuse_missing(const char *path, const char *name, struct ug_error *err)
{
    return ug_fail(err, UG_CAUSE_CASE, (struct ug_place){path, 0},
                   "it needs %s, which the loader does not find; add its folder to LD_LIBRARY_PATH",
                   name);
}

/* The loader prints "NAME => PATH (ADDRESS)", "PATH (ADDRESS)" or "NAME => not found". */
static bool add_dependencies(struct unpacking *unpacking, const char *path, bool must_find,
                             struct ug_error *err)
{
    struct ug_arena *arena = unpacking->arena;
    struct ug_process loader = {0};
    UG_ADD(arena, &loader.arguments, LOADER, ug_resolved_path(arena, path));
    UG_ADD(arena, &loader.settings, "LD_TRACE_LOADED_OBJECTS=1", "LD_PRELOAD", "LC_ALL=C");
    if (!ug_process_run(arena, &loader, unpacking->deadline, err))
        return false;
    if (must_find && !ug_process_succeeded(&loader))
        return ug_fail(err, UG_CAUSE_MACHINE, (struct ug_place){path, 0},
                       "the loader cannot list its libraries: %s", loader.output);
    for (char *rest = ug_strdup(arena, loader.output), *line; (line = strsep(&rest, "\n"));) {
        char *arrow = strstr(line, " => "), *address = strrchr(line, '(');
        if (*line++ != '\t')
            continue;
        if (address)
            address[-1] = '\0';
        if (arrow)
            *arrow = '\0';
        const char *found = arrow ? arrow + strlen(" => ") : line;
        if (strcmp(found, "not found") == 0) {
            if (must_find && !ug_is_closed_library(line))
                return refuse_missing(path, line, err);
        } else if (access(found, R_OK) == 0 &&
                   !add_library(unpacking, basename(line), found, err)) {
            return false;
        }
    }
    return true;
}

static bool add_linked_libraries(struct unpacking *unpacking, struct ug_cargo cargo,
                                 struct ug_error *err)
{
    UG_EACH (parcel, cargo) {
        if (parcel->kind != UG_PARCEL_LIBRARY)
            continue;
        const char *path = ug_parcel_text(unpacking->arena, parcel);
        if (!add_library(unpacking, parcel->name, path, err) ||
            !add_dependencies(unpacking, path, false, err))
            return false;
    }
    return true;
}

static bool lay_out_image(struct ug_workshop *shop, const struct image *image, struct ug_error *err)
{
    struct ug_arena *arena = shop->arena;
    UG_EACH (parcel, image->cargo) {
        const char *name = parcel->kind == UG_PARCEL_IMAGE ? image->name : parcel->name;
        const char *folder = parcel->kind == UG_PARCEL_UNIT ? "units/" : "";
        if (parcel->kind != UG_PARCEL_LIBRARY && parcel->kind != UG_PARCEL_UNTWINNED &&
            !ug_write_bytes(ug_format(arena, "%s/%s%s", shop->folder, folder, name), parcel->bytes,
                            err))
            return false;
    }
    const char *path = ug_format(arena, "%s/%s", shop->folder, image->name);
    return (image->cargo.count ? chmod(path, 0755) : symlink(image->path, path)) == 0 ||
           ug_fail(err, UG_CAUSE_MACHINE, (struct ug_place){path, 0}, "cannot create: %s",
                   strerror(errno));
}

static bool lay_out(struct ug_workshop *shop, const void *context, struct ug_error *err)
{
    const struct unpacking *unpacking = context;
    if (!ug_make_folders(ug_format(shop->arena, "%s/units", shop->folder), err))
        return false;
    UG_EACH (image, unpacking->images)
        if (!lay_out_image(shop, image, err))
            return false;
    return true;
}

bool ug_unpack_twin(struct ug_arena *arena, const struct ug_toolchain *tools, struct ug_cargo cargo,
                    const char *program, struct ug_deadline deadline, struct ug_twin *twin,
                    struct ug_error *err)
{
    struct unpacking unpacking = {arena, tools, deadline};
    UG_PUSH(arena, unpacking.images, (struct image){"program", .cargo = cargo});
    if (!ug_cargo_is_sound(arena, cargo, err) ||
        !(program ? add_dependencies(&unpacking, program, true, err)
                  : add_linked_libraries(&unpacking, cargo, err)))
        return false;
    struct ug_recipe recipe = {tools, deadline, .make = lay_out, .context = &unpacking};
    UG_EACH (image, unpacking.images) {
        UG_ADD(arena, &recipe.key, image->name, image->cargo.count ? "twin" : image->path);
        UG_EACH (parcel, image->cargo)
            UG_ADD(arena, &recipe.key, parcel->name,
                   ug_digest(arena, parcel->bytes.start, parcel->bytes.size));
    }
    const char *folder = ug_cached(arena, &recipe, err);
    if (!folder)
        return false;
    *twin = (struct ug_twin){ug_format(arena, "%s/program", folder),
                             .units = ug_format(arena, "%s/units", folder)};
    UG_EACH (image, unpacking.images) {
        if (!image->cargo.count)
            UG_ADD(arena, &twin->untwinned, image->path);
        else if (image != unpacking.images.items)
            UG_ADD(arena, &twin->libraries, ug_format(arena, "%s/%s", folder, image->name));
        UG_EACH (parcel, image->cargo)
            if (parcel->kind == UG_PARCEL_UNTWINNED)
                UG_ADD(arena, &twin->untwinned, ug_parcel_text(arena, parcel));
    }
    return true;
}

bool ug_twin_of_program(struct ug_arena *arena, const struct ug_toolchain *tools, const char *path,
                        struct ug_deadline deadline, struct ug_twin *twin, struct ug_error *err)
{
    struct ug_place place = {path, 0};
    if (access(path, R_OK) != 0)
        return ug_fail(err, UG_CAUSE_CASE, place, "cannot read: %s", strerror(errno));
    struct ug_bytes file = ug_map(path);
    struct ug_cargo cargo = ug_cargo_of(arena, file, path);
    int type = ug_elf_type(file);
    bool is_dynamic = ug_elf_interpreter(file), is_library = !is_dynamic && ug_elf_soname(file);
    ug_unmap(file);
    if ((type != ET_EXEC && type != ET_DYN) || is_library)
        return ug_fail(err, UG_CAUSE_CASE, place,
                       "this is not a compiled program; name its sources, or the executable that "
                       "`ulpgate build -- COMMAND` makes of them");
    if (!cargo.count)
        return ug_fail(err, UG_CAUSE_CASE, place,
                       "this program was not built for ulpgate; name its sources, or clean its "
                       "build and run that again as `ulpgate build -- COMMAND`");
    return ug_unpack_twin(arena, tools, cargo, is_dynamic ? path : NULL, deadline, twin, err);
}
