#include "gpu/unit/describe.h"

#include <string.h>

#include "base/file.h"
#include "gpu/diagnostics.h"
#include "gpu/embedded.h"
#include "gpu/paths.h"
#include "gpu/unit/source.h"

enum { SOURCE_LIMIT = 1 << 30 };

static const struct {
    enum ug_unit_language language;
    const char *names, *suffixes; /* for -x; and without it */
} languages[] = {
    {UG_UNIT_CUDA, "cu", ".cu .cup"},
    {UG_UNIT_C, "c cpp-output", ".c .i"},
    {UG_UNIT_CXX, "c++ c++-cpp-output", ".cc .cp .cpp .cxx .c++ .C .CPP .ii"},
    {UG_UNIT_FORTRAN, "f77 f77-cpp-input f95 f95-cpp-input",
     ".f .for .ftn .fpp .f77 .f90 .f95 .f03 .f08 .F .FOR .FTN .FPP .F77 .F90 .F95 .F03 .F08"},
};

static enum ug_unit_language language_of(const struct ug_code *code)
{
    const char *name = "none", *suffix = strrchr(code->files.items[0], '.');
    for (size_t k = 0; k < code->flags.count; k++) {
        const char *flag = code->flags.items[k];
        if (ug_listed(flag, "-x --x") && k + 1 < code->flags.count)
            name = code->flags.items[++k];
        else if (ug_starts_with(flag, "-x") || ug_starts_with(flag, "--x="))
            name = strchr(flag, '=') ? strchr(flag, '=') + 1 : flag + strlen("-x");
    }
    for (size_t k = 0; k < UG_COUNT(languages); k++)
        if (strcmp(name, "none") != 0 ? ug_listed(name, languages[k].names)
                                      : suffix && ug_listed(suffix, languages[k].suffixes))
            return languages[k].language;
    return UG_UNIT_OTHER;
}

static struct ug_strings preprocessor(struct ug_arena *arena, const struct ug_unit_source *source)
{
    const struct ug_toolchain *tools = source->build->tools;
    const struct ug_choices *flags = &source->flags;
    struct ug_strings command = {0};
    if (source->language == UG_UNIT_CUDA) {
        command = ug_nvcc_command(arena, tools, flags);
        ug_strings_join(arena, &command, flags->device);
        return command;
    }
    if (source->language == UG_UNIT_C)
        UG_ADD(arena, &command, tools->gcc, "-w", "-x", "c");
    else
        UG_ADD(arena, &command, tools->gxx, "-w", "-x", "c++",
               ug_format(arena, "-std=gnu++%d", flags->cxx_standard));
    ug_strings_join(arena, &command, flags->preprocessor);
    ug_strings_join(arena, &command, flags->host);
    UG_ADD(arena, &command, "-idirafter", ug_format(arena, "%sinclude", tools->home), "-idirafter",
           ug_format(arena, "%sinclude/cccl", tools->home));
    return command;
}

/* CUDA is read as for the device. */
static const char *preprocess(struct ug_workshop *shop, const struct ug_unit_source *source,
                              struct ug_error *err)
{
    struct ug_arena *arena = shop->arena;
    const char *driver =
        ug_save(arena, shop->scratch, "unit.cu",
                ug_format(arena, "#line 1 \"" UG_DRIVER_FILE "\"\n%s#include \"%s\"\n",
                          source->flags.prologue, source->path),
                err);
    struct ug_strings command = preprocessor(arena, source);
    UG_ADD(arena, &command, "-E", "-o", ug_format(arena, "%s/unit.cup", shop->scratch), driver);
    return driver && ug_compile(shop, command, NULL, err)
               ? ug_load(arena, shop->scratch, "unit.cup", err)
               : NULL;
}

static const char *read_file(struct ug_arena *arena, const struct ug_unit_source *source,
                             const char *path, struct ug_error *err)
{
    return ug_file_read(arena, ug_true_paths(arena, source->build->code->root, path), SOURCE_LIMIT,
                        NULL, err);
}

/* The device's reading of a file leaves out what it keeps for the host. */
static void list_hosts_branches(struct ug_arena *arena, const struct ug_unit_source *source,
                                struct ug_lifted *lifted)
{
    struct ug_error ignored;
    for (size_t k = 0; k < lifted->user_files.count; k++) {
        const char *path = lifted->user_files.items[k];
        const char *text = read_file(arena, source, path, &ignored);
        if (text && strstr(text, "__CUDA_ARCH__"))
            ug_list_raw_numbers(arena, path, text, lifted);
    }
}

static bool describe_c_family(struct ug_workshop *shop, const struct ug_unit_source *source,
                              struct ug_unit *unit, struct ug_error *err)
{
    struct ug_arena *arena = shop->arena;
    const char *text = preprocess(shop, source, err);
    if (text)
        ug_list_numbers(arena, source->build->tools, text, &unit->analysis);
    if (source->language == UG_UNIT_CUDA) {
        list_hosts_branches(arena, source, &unit->analysis);
        return text && ug_build_device_code(shop, source, text, unit, err);
    }
    if (text || err->cause != UG_CAUSE_COMPILE)
        return text;
    /* The file's own compiler, which may be another, says whether it is wrong. */
    if ((text = read_file(arena, source, source->path, err)))
        ug_list_raw_numbers(arena, source->path, text, &unit->analysis);
    return text;
}

/* Relative to the compiler's folder, wherever a portable path moves with that. */
static const char *stored_path(const char *path)
{
    const char *folder_end = path && ug_starts_with(path, "/proc/") ? strstr(path, "/cwd/") : NULL;
    return folder_end ? folder_end + strlen("/cwd/") : path;
}

static const char *contents_of(struct ug_arena *arena, struct ug_unit *unit)
{
    struct ug_lifted *lifted = &unit->analysis;
    UG_EACH (path, lifted->user_files)
        *path = stored_path(*path);
    UG_EACH (literal, lifted->literals)
        literal->place.file = stored_path(literal->place.file);
    UG_EACH (warning, lifted->warnings)
        warning->place.file = stored_path(warning->place.file);
    return ug_unit_contents(arena, unit);
}

static bool make_unit(struct ug_workshop *shop, const void *context, struct ug_error *err)
{
    struct ug_arena arena = {0};
    struct ug_workshop own = *shop; /* the tokens of a large source need not outlive this */
    struct ug_unit unit = {0};
    own.arena = &arena;
    bool is_made = describe_c_family(&own, context, &unit, err) &&
                   ug_save(&arena, shop->folder, "unit", contents_of(&arena, &unit), err);
    ug_arena_free(&arena);
    return is_made;
}

static const char *cached_contents(struct ug_arena *arena, struct ug_unit_source *source,
                                   struct ug_error *err)
{
    const struct ug_build *build = source->build;
    const struct ug_choices *flags = &source->flags;
    if (!ug_read_choices(arena, build, source->language != UG_UNIT_CUDA, &source->flags, err)) {
        if (source->language == UG_UNIT_CUDA || err->cause != UG_CAUSE_COMPILE)
            return NULL;
        source->flags = (struct ug_choices){.prologue = "", .cxx_standard = 17};
    }
    if (build->code->run)
        source->flags.prologue = "";
    struct ug_recipe recipe = {build->tools,
                               build->deadline,
                               build->code->root,
                               .folders = flags->folders,
                               .make = make_unit,
                               .context = source,
                               .flags_place = build->code->flags_place};
    struct ug_strings command = preprocessor(arena, source);
    UG_ADD(arena, &recipe.key, UG_VERSION, "unit", ug_rewriters_checksum, ug_hide_source,
           source->path, flags->prologue, flags->identity);
    ug_strings_join(arena, &recipe.key, command);
    UG_ADD(arena, &recipe.inputs, build->code->files.items[0]);
    const char *folder = ug_cached(arena, &recipe, err);
    return folder ? ug_load(arena, folder, "unit", err) : NULL;
}

const char *ug_describe_unit(struct ug_arena *arena, const struct ug_build *build, const char *name,
                             struct ug_error *err)
{
    const struct ug_code *code = build->code;
    struct ug_unit_source source = {
        build, ug_portable_path(arena, code->root, code->files.items[0]), language_of(code)};
    struct ug_unit unit = {0};
    const char *contents = NULL;
    if (source.language != UG_UNIT_FORTRAN && source.language != UG_UNIT_OTHER)
        contents = cached_contents(arena, &source, err);
    else if (source.language == UG_UNIT_OTHER ||
             ug_list_fortran_numbers(arena, &source, &unit.analysis, err))
        contents = contents_of(arena, &unit);
    return contents ? ug_unit_text(arena, name, code->root, contents) : NULL;
}
