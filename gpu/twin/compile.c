#include "gpu/twin/compile.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "gpu/cache.h"
#include "gpu/paths.h"
#include "gpu/plugin.h"
#include "gpu/words.h"

const char *ug_unit_name(struct ug_arena *arena, const char *path, struct ug_strings identity)
{
    char *name =
        ug_format(arena, "%.64s-%.12s", basename(path), ug_strings_digest(arena, identity));
    for (char *letter = name; *letter; letter++)
        if (!isalnum((unsigned char)*letter) && (letter == name || !strchr(".-", *letter)))
            *letter = '_';
    return name;
}

bool ug_hook_flags(struct ug_arena *arena, const struct ug_build *build, const char *compiler,
                   const char *unit, struct ug_strings options, struct ug_strings *flags,
                   struct ug_error *err)
{
    bool is_for_library = ug_strings_have(options, "-fPIC") || ug_strings_have(options, "-fpic") ||
                          ug_strings_have(options, "-shared");
    /* Line tables give a crash or a link error its place. */
    UG_ADD(arena, flags, "-w", "-g1", "-fno-lto", is_for_library ? "-fPIC" : "-fPIE");
    if (!ug_plugin_flags(arena, build->tools, compiler, unit, build->deadline, flags, err))
        return false;
    if (build->code && build->code->watched)
        UG_ADD(arena, flags, ug_format(arena, "-fplugin-arg-ulp-watch=%s", build->code->watched));
    return true;
}

static const char *host_compiler(struct ug_arena *arena, const struct ug_build *build,
                                 struct ug_strings dialect)
{
    const char *chosen = getenv("NVCC_CCBIN");
    for (size_t k = 1; k < dialect.count; k++)
        if (strcmp(dialect.items[k - 1], "-ccbin") == 0)
            chosen = dialect.items[k];
    if (!chosen || !*chosen)
        return build->tools->gcc;
    const char *path = strchr(chosen, '/') ? ug_path_from(arena, build->code->root, chosen)
                                           : ug_program_find(arena, chosen);
    const char *inside = path ? ug_format(arena, "%s/gcc", path) : build->tools->gcc;
    return !path || access(inside, X_OK) == 0 ? inside : path;
}

/* nvcc refuses objects beside a source to compile, and `native` is not the device that we mean. */
static struct ug_strings compile_flags(struct ug_arena *arena, const struct ug_steps *steps,
                                       const char *arch)
{
    struct ug_strings flags = {0};
    const char *previous = "";
    UG_EACH (flag, steps->flags) {
        const char *suffix = strrchr(*flag, '.');
        bool is_input = **flag != '-' && suffix && ug_listed(suffix, ".o .a .so") &&
                        !ug_starts_with(previous, "-X") && !ug_ends_with(previous, "-options") &&
                        !ug_listed(previous, "-D -I -L");
        if (strcmp(*flag, "native") == 0 && ug_listed(previous, "-arch --gpu-architecture"))
            flags.count--;
        else if (!is_input && !ug_listed(*flag, "-arch=native --gpu-architecture=native"))
            UG_ADD(arena, &flags, *flag);
        previous = *flag;
    }
    if (!steps->names_target)
        UG_ADD(arena, &flags, "-arch", arch ? arch : "sm_90");
    return flags;
}

bool ug_read_twin_flags(struct ug_arena *arena, const struct ug_build *build, bool for_gcc,
                        struct ug_twin_flags *flags, struct ug_error *err)
{
    struct ug_steps steps;
    *flags = (struct ug_twin_flags){.host = build->tools->gcc};
    if (!ug_read_choices(arena, build, for_gcc, &flags->choices, err))
        return false;
    if (for_gcc)
        return true;
    if (!ug_ask_steps(arena, build, false, &steps, err))
        return false;
    flags->nvcc = compile_flags(arena, &steps, build->code->arch);
    flags->host = host_compiler(arena, build, flags->choices.dialect);
    return true;
}

static bool is_c(const struct ug_twin_source *source)
{
    return source->language ? strcmp(source->language, "c") == 0 : ug_ends_with(source->path, ".c");
}

static bool is_for_source(const char *standard, const struct ug_twin_source *source)
{
    bool is_fortrans =
        ug_starts_with(standard, "-std=f") || ug_listed(standard, "-std=legacy -std=gnu");
    if (source->kind == UG_FORTRAN_SOURCE)
        return is_fortrans;
    return !is_fortrans && is_c(source) == !strstr(standard, "++");
}

static struct ug_strings gcc_command(struct ug_arena *arena, const struct ug_build *build,
                                     const struct ug_twin_source *source)
{
    const struct ug_choices *choices = &source->flags->choices;
    struct ug_strings command = {0};
    /* With a caret, gfortran puts the place and the message on different lines. */
    UG_ADD(arena, &command, source->compiler, "-fno-diagnostics-show-caret");
    UG_EACH (folder, source->module_folders)
        UG_ADD(arena, &command, "-I", *folder);
    ug_strings_join(arena, &command, choices->preprocessor);
    ug_strings_join(arena, &command, choices->deferred);
    ug_strings_join(arena, &command, choices->host);
    UG_EACH (standard, choices->standards)
        if (is_for_source(*standard, source))
            UG_ADD(arena, &command, *standard);
    if (source->kind != UG_FORTRAN_SOURCE)
        UG_ADD(arena, &command, "-idirafter", ug_format(arena, "%sinclude", build->tools->home));
    if (source->language)
        UG_ADD(arena, &command, "-x", source->language);
    return command;
}

static struct ug_strings nvcc_command(struct ug_arena *arena, const struct ug_build *build,
                                      const struct ug_twin_source *source)
{
    struct ug_strings command = {0};
    UG_ADD(arena, &command, build->tools->nvcc, "-w");
    ug_strings_join(arena, &command, source->flags->nvcc);
    UG_ADD(arena, &command, "-x",
           source->kind == UG_CUDA_SOURCE ? "cu"
           : is_c(source)                 ? "c"
                                          : "c++");
    return command;
}

struct compilation {
    const struct ug_twin_source *source;
    struct ug_strings command;
};

/* Where gfortran looks for a module before it looks at any -I. */
static struct ug_strings modules_at_hand(struct ug_arena *arena, const char *root,
                                         const struct ug_twin_source *source)
{
    struct ug_strings paths = {0};
    UG_EACH (name, source->modules.used)
        UG_ADD(arena, &paths, ug_format(arena, "%s/%s.mod", root, *name),
               ug_format(arena, "%s/%s.mod", ug_folder_of(arena, source->path), *name));
    return paths;
}

static bool refuse_stale_modules(struct ug_workshop *shop, const struct ug_twin_source *source,
                                 struct ug_error *err)
{
    struct ug_arena *arena = shop->arena;
    struct ug_strings paths = modules_at_hand(arena, shop->recipe->root, source);
    UG_EACH (path, paths)
        UG_EACH (folder, source->module_folders) {
            const char *fresh = ug_format(arena, "%s/%s", *folder, basename(*path));
            if (access(*path, F_OK) == 0 && access(fresh, F_OK) == 0 &&
                strcmp(ug_file_digest(arena, *path), ug_file_digest(arena, fresh)) != 0)
                return ug_fail(err, UG_CAUSE_COMPILE, (struct ug_place){*path, 0},
                               "gfortran would read this module, which is left from another "
                               "build and differs from its source; delete it");
        }
    return true;
}

static bool make_object(struct ug_workshop *shop, const void *context, struct ug_error *err)
{
    const struct compilation *compilation = context;
    struct ug_strings command = {0};
    ug_strings_join(shop->arena, &command, compilation->command);
    UG_ADD(shop->arena, &command, "-o", ug_format(shop->arena, "%s/" UG_TWIN_OBJECT, shop->folder));
    if (compilation->source->kind == UG_FORTRAN_SOURCE)
        UG_ADD(shop->arena, &command, "-J", shop->folder);
    shop->heeds_nvcc_variables = !compilation->source->command.count;
    return refuse_stale_modules(shop, compilation->source, err) &&
           ug_compile_with_plugin(shop, command, err);
}

const char *ug_compile_twin(struct ug_arena *arena, const struct ug_build *build,
                            const struct ug_twin_source *source, struct ug_error *err)
{
    const char *root = build->code->root;
    const struct ug_choices *choices = &source->flags->choices;
    bool is_nvccs = source->flags->nvcc.count && source->kind != UG_ASSEMBLY;
    struct ug_strings command = {0};
    ug_strings_join(arena, &command, source->command);
    if (!command.count)
        command = (is_nvccs ? nvcc_command : gcc_command)(arena, build, source);
    struct ug_strings hooks = {0};
    if (source->kind != UG_ASSEMBLY &&
        !ug_hook_flags(arena, build, source->compiler, source->unit, choices->host, &hooks, err))
        return NULL;
    /* Our own -O must not show in the macros. */
    if (is_nvccs && !choices->optimises)
        UG_ADD(arena, &hooks, "-U__OPTIMIZE__");
    /* nvcc puts its own -O after all that it passes on. */
    UG_EACH (flag, hooks)
        if (is_nvccs && !ug_starts_with(*flag, "-O"))
            ug_pass_to_host(arena, &command, *flag);
        else
            UG_ADD(arena, &command, *flag);
    UG_ADD(arena, &command, "-c", ug_portable_path(arena, root, source->path));

    struct compilation compilation = {source, command};
    struct ug_recipe recipe = {build->tools,
                               build->deadline,
                               root,
                               .folders = choices->folders,
                               .make = make_object,
                               .context = &compilation,
                               .flags_place = build->code->flags_place};
    ug_strings_join(arena, &recipe.key, command);
    UG_ADD(arena, &recipe.key, ug_file_stamp(arena, source->compiler), choices->identity);
    UG_ADD(arena, &recipe.inputs, source->path);
    ug_strings_join(arena, &recipe.inputs, source->modules.included);
    ug_strings_join(arena, &recipe.inputs, modules_at_hand(arena, root, source));
    UG_EACH (name, source->modules.used)
        UG_EACH (folder, choices->folders)
            UG_ADD(arena, &recipe.inputs, ug_format(arena, "%s/%s.mod", *folder, *name));
    return ug_cached(arena, &recipe, err);
}
