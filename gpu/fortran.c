#include "gpu/fortran.h"

#include <string.h>

#include "gpu/cache.h"
#include "gpu/paths.h"
#include "gpu/twin/gcc.h"
#include "gpu/twin/modules.h"

struct fortran_file {
    const char *path;
    struct ug_modules modules;
    bool is_compiled;
};

struct fortran_files {
    struct ug_strings command;
    UG_LIST(struct fortran_file) files;
};

bool ug_is_fortran(const char *path)
{
    return ug_source_kind_of(path, NULL) == UG_FORTRAN_SOURCE;
}

bool ug_has_fortran(const struct ug_code *code)
{
    UG_EACH (path, code->files)
        if (ug_is_fortran(*path))
            return true;
    return false;
}

static bool waits_for_module(const struct fortran_files *all, const struct fortran_file *file)
{
    UG_EACH (other, all->files)
        UG_EACH (name, file->modules.used)
            if (other != file && !other->is_compiled &&
                ug_strings_have(other->modules.defined, *name))
                return true;
    return false;
}

/* A circle of modules may be one only on paper, so one that waits is better than none. */
static struct fortran_file *next_file(const struct fortran_files *all)
{
    struct fortran_file *next = NULL;
    UG_EACH (file, all->files)
        if (!file->is_compiled && (!next || waits_for_module(all, next)))
            next = file;
    return next;
}

static bool make_objects(struct ug_workshop *shop, const void *context, struct ug_error *err)
{
    const struct fortran_files *all = context;
    struct ug_arena *arena = shop->arena;
    for (struct fortran_file *file; (file = next_file(all)); file->is_compiled = true) {
        const char *name = ug_format(arena, "%td", file - all->files.items), *header;
        struct ug_strings compile = {0}, describe = {0};
        ug_strings_join(arena, &compile, all->command);
        UG_ADD(arena, &compile, "-J", shop->scratch,
               ug_portable_path(arena, shop->recipe->root, file->path));
        ug_strings_join(arena, &describe, compile);
        UG_ADD(arena, &compile, "-c", "-o", ug_format(arena, "%s/%s.o", shop->folder, name));
        UG_ADD(arena, &describe, "-fsyntax-only", "-fc-prototypes", "-fc-prototypes-external");
        if (!ug_compile(shop, compile, NULL, err))
            return false;
        /* What C cannot say is left for the `run` block to declare. */
        if (!ug_compile(shop, describe, &header, err) && err->cause == UG_CAUSE_LIMIT)
            return false;
        if (!ug_save(arena, shop->folder, name, header ? header : "", err))
            return false;
    }
    return true;
}

static struct ug_strings command_for(struct ug_arena *arena, const char *gfortran,
                                     const struct ug_choices *choices)
{
    struct ug_strings command = {0};
    UG_ADD(arena, &command, gfortran, "-O2", "-w", "-g1", "-fno-diagnostics-show-caret",
           "-ffunction-sections", "-fdata-sections");
    ug_strings_join(arena, &command, choices->preprocessor);
    ug_strings_join(arena, &command, choices->deferred);
    ug_strings_join(arena, &command, choices->host);
    UG_EACH (standard, choices->standards)
        if (ug_starts_with(*standard, "-std=f") || ug_listed(*standard, "-std=legacy -std=gnu"))
            UG_ADD(arena, &command, *standard);
    return command;
}

bool ug_build_fortran(struct ug_arena *arena, const struct ug_build *build,
                      struct ug_fortran *fortran, struct ug_error *err)
{
    const struct ug_code *code = build->code;
    struct ug_choices choices;
    *fortran = (struct ug_fortran){0};
    if (!ug_has_fortran(code))
        return true;
    const char *gfortran = ug_program_find(arena, "gfortran");
    if (!gfortran)
        return ug_fail(err, UG_CAUSE_MACHINE, code->run_place,
                       "Fortran needs gfortran on PATH; install the package gfortran");
    if (!ug_read_choices(arena, build, true, &choices, err))
        return false;
    struct fortran_files all = {command_for(arena, gfortran, &choices)};
    struct ug_recipe recipe = {build->tools,
                               build->deadline,
                               code->root,
                               .folders = choices.folders,
                               .make = make_objects,
                               .context = &all,
                               .flags_place = code->flags_place};
    ug_strings_join(arena, &recipe.key, all.command);
    UG_ADD(arena, &recipe.key, "Fortran of a case", ug_file_stamp(arena, gfortran),
           choices.identity);
    UG_EACH (path, code->files) {
        if (!ug_is_fortran(*path))
            continue;
        struct fortran_file file = {*path, ug_read_modules(arena, *path, choices.folders)};
        UG_PUSH(arena, all.files, file);
        UG_ADD(arena, &recipe.key, ug_portable_path(arena, code->root, *path));
        UG_ADD(arena, &recipe.inputs, *path);
        ug_strings_join(arena, &recipe.inputs, file.modules.included);
    }
    const char *folder = ug_cached(arena, &recipe, err);
    for (size_t k = 0; folder && k < all.files.count; k++) {
        const char *header = ug_load(arena, folder, ug_format(arena, "%zu", k), err);
        if (!header)
            return false;
        UG_ADD(arena, &fortran->objects, ug_format(arena, "%s/%zu.o", folder, k));
        UG_ADD(arena, &fortran->headers, header);
    }
    return folder;
}
