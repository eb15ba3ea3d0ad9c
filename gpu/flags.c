#include "gpu/flags.h"

#include <string.h>

#include "gpu/diagnostics.h"
#include "gpu/paths.h"

enum kind {
    MACRO,
    UNDEFINE,
    FOLDER,
    HEADER,
    STANDARD,
    ARCH,
    HOST,
    DEVICE,
    DIALECT,
    LIBRARY,
    LIBRARY_FOLDER,
    LINKER,
    DROPPED
};

static const struct option {
    const char *names; /* the first is the one passed on */
    enum kind kind;
    bool takes_value;
} options[] = {
    {"-isystem --system-include", FOLDER, true},
    {"-include --pre-include", HEADER, true},
    {"-std --std", STANDARD, true},
    {"-arch --gpu-architecture -gencode --generate-code", ARCH, true},
    {"-Xcompiler --compiler-options", HOST, true},
    {"-Xlinker --linker-options", LINKER, true},
    {"-ccbin --compiler-bindir", DIALECT, true},
    {"-expt-relaxed-constexpr --expt-relaxed-constexpr", DIALECT},
    {"-extended-lambda --extended-lambda -expt-extended-lambda --expt-extended-lambda", DIALECT},
    {"-allow-unsupported-compiler --allow-unsupported-compiler", DIALECT},
    {"-use_fast_math --use_fast_math", DEVICE},
    {"-G --device-debug", DEVICE},
    {"-fmad --fmad", DEVICE, true},
    {"-ftz --ftz", DEVICE, true},
    {"-prec-div --prec-div", DEVICE, true},
    {"-prec-sqrt --prec-sqrt", DEVICE, true},
    {"-maxrregcount --maxrregcount", DEVICE, true},
    {"-Xptxas --ptxas-options", DEVICE, true},
    {"-Xcicc", DEVICE, true},
    {"-Xcudafe", DEVICE, true},
    {"-dopt --dopt", DEVICE, true},
    {"-default-stream --default-stream", DEVICE, true},
    {"-diag-suppress --diag-suppress", DEVICE, true},
    {"-restrict --restrict", DEVICE},
    {"-extra-device-vectorization --extra-device-vectorization", DEVICE},
    {"-rdc --relocatable-device-code", DEVICE, true},
    {"-o --output-file -code --gpu-code -x --x -cudart --cudart -t --threads -MF -MT", DROPPED,
     true},
    {"-c --compile -dc -dw -dlink -shared -MD -MMD -MP -m64 -g -lineinfo --generate-line-info "
     "-Werror -Wno-deprecated-gpu-targets -res-usage --resource-usage -keep --keep -v",
     DROPPED},
    {"-D --define-macro", MACRO, true},
    {"-U --undefine-macro", UNDEFINE, true},
    {"-I --include-path -iquote", FOLDER, true},
    {"-l --library", LIBRARY, true},
    {"-L --library-path", LIBRARY_FOLDER, true},
};

struct sorter {
    struct ug_arena *arena;
    const struct ug_toolchain *tools;
    const struct ug_code *code;
    struct ug_flags flags;
    struct ug_strings library_names, library_folders;
    bool macros_come_first; /* a later -include or -U may depend on them */
};

/* Finds "-name", "-name=value" or, for one letter, "-Nvalue". `value` is NULL if none is joined. */
static const struct option *find_option(struct ug_arena *arena, const char *flag,
                                        const char **value)
{
    size_t length = strcspn(flag, "=");
    const char *name = ug_strndup(arena, flag, length);
    *value = flag[length] ? flag + length + 1 : NULL;
    for (size_t k = 0; k < UG_COUNT(options); k++)
        if (ug_listed(name, options[k].names))
            return &options[k];
    for (size_t k = 0; k < UG_COUNT(options); k++)
        if (options[k].kind != DROPPED && options[k].takes_value && options[k].names[2] == ' ' &&
            strncmp(flag, options[k].names, 2) == 0) {
            *value = flag + 2;
            return &options[k];
        }
    return NULL;
}

static const char *absolute(const struct sorter *sorter, const char *path)
{
    return *path == '/' ? path : ug_format(sorter->arena, "%s/%s", sorter->code->root, path);
}

static const char *for_compiler(const struct sorter *sorter, const char *path)
{
    path = absolute(sorter, path);
    return ug_is_installed(sorter->tools, path)
               ? path
               : ug_portable_path(sorter->arena, sorter->code->root, path);
}

static void add_host(struct sorter *sorter, const char *flag)
{
    UG_ADD(sorter->arena, &sorter->flags.gcc, flag);
    UG_ADD(sorter->arena, &sorter->flags.nvcc, "-Xcompiler", flag);
}

static void add_host_list(struct sorter *sorter, const char *list)
{
    char *rest = ug_strdup(sorter->arena, list);
    for (const char *flag; (flag = strsep(&rest, ", "));)
        if (*flag)
            add_host(sorter, flag);
}

/* The last target that the value names: "arch=compute_80,code=sm_80" gives sm_80. */
static void choose_arch(struct sorter *sorter, const char *value)
{
    const char *number = strrchr(value, '_');
    if (number)
        sorter->flags.arch = ug_format(sorter->arena, "sm_%.*s",
                                       (int)strspn(number + 1, "0123456789af"), number + 1);
}

static void add_device(struct sorter *sorter, const struct option *option, const char *name,
                       const char *value)
{
    struct ug_flags *flags = &sorter->flags;
    flags->fast_math |= strcmp(name, "-use_fast_math") == 0;
    if (strcmp(name, "-fmad") == 0)
        flags->no_contraction = strcmp(value, "false") == 0;
    const char *flag = option->takes_value ? ug_format(sorter->arena, "%s=%s", name, value) : name;
    UG_ADD(sorter->arena, &flags->nvcc, flag);
    if (option->kind == DIALECT)
        UG_ADD(sorter->arena, &flags->dialect, flag);
}

/* A name such as N or T would break the headers that precede the user's code, and sets up none. */
static bool is_plain_name(const char *macro)
{
    return *macro != '_' && !ug_starts_with(macro, "CU") && !ug_starts_with(macro, "NDEBUG") &&
           !strchr(macro, '\n');
}

static void add_option(struct sorter *sorter, const struct option *option, const char *value)
{
    struct ug_arena *arena = sorter->arena;
    struct ug_flags *flags = &sorter->flags;
    const char *name = ug_strndup(arena, option->names, strcspn(option->names, " "));
    switch (option->kind) {
    case FOLDER:
        UG_ADD(arena, &flags->folders, absolute(sorter, value));
        UG_ADD(arena, &flags->preprocessor, name, for_compiler(sorter, value));
        break;
    case MACRO:
        if (!sorter->macros_come_first && is_plain_name(value))
            UG_ADD(arena, &flags->late_macros, value);
        else
            UG_ADD(arena, &flags->preprocessor, name, value);
        break;
    case UNDEFINE:
    case HEADER:
        UG_ADD(arena, &flags->preprocessor, name, value);
        break;
    case STANDARD:
        *(strstr(value, "++") ? &flags->cxx_standard : &flags->c_standard) = value;
        break;
    case ARCH:
        choose_arch(sorter, value);
        break;
    case HOST:
        add_host_list(sorter, value);
        break;
    case DEVICE:
    case DIALECT:
        add_device(sorter, option, name, value);
        break;
    case LIBRARY:
        UG_ADD(arena, &sorter->library_names, value);
        UG_ADD(arena, &flags->linker, ug_format(arena, "-l%s", value));
        break;
    case LIBRARY_FOLDER:
        UG_ADD(arena, &sorter->library_folders, absolute(sorter, value));
        value = for_compiler(sorter, value);
        UG_ADD(arena, &flags->linker, "-L", value, "-Xlinker",
               ug_format(arena, "-rpath=%s", value));
        break;
    case LINKER:
        UG_ADD(arena, &flags->linker, name, value);
        break;
    case DROPPED:
        break;
    }
}

static void add_other(struct sorter *sorter, const char *flag)
{
    if (*flag != '-') {
        UG_ADD(sorter->arena, &sorter->flags.linker, for_compiler(sorter, flag));
        UG_ADD(sorter->arena, &sorter->flags.libraries, absolute(sorter, flag));
    } else if (ug_starts_with(flag, "-Wl,")) {
        UG_ADD(sorter->arena, &sorter->flags.linker, "-Xlinker", flag + strlen("-Wl,"));
    } else if (flag[1] && strchr("OfmWpwg", flag[1])) {
        add_host(sorter, flag);
    } else { /* let the compiler judge it */
        UG_ADD(sorter->arena, &sorter->flags.nvcc, flag);
        UG_ADD(sorter->arena, &sorter->flags.gcc, flag);
    }
}

struct ug_flags ug_sort_flags(struct ug_arena *arena, const struct ug_toolchain *tools,
                              const struct ug_code *code)
{
    struct sorter sorter = {arena, tools, code, {.arch = code->arch ? code->arch : "sm_90"}};
    UG_EACH (flag, code->flags)
        sorter.macros_come_first |= ug_starts_with(*flag, "-U") || strstr(*flag, "pre-include") ||
                                    ug_starts_with(*flag, "-include");
    for (size_t k = 0; k < code->flags.count; k++) {
        const char *flag = code->flags.items[k], *value;
        const struct option *option = find_option(arena, flag, &value);
        if (option && option->takes_value && !value && k + 1 < code->flags.count)
            value = code->flags.items[++k];
        if (option)
            add_option(&sorter, option, value ? value : "");
        else
            add_other(&sorter, flag);
    }
    UG_EACH (folder, sorter.library_folders)
        UG_EACH (name, sorter.library_names)
            UG_ADD(arena, &sorter.flags.libraries, ug_format(arena, "%s/lib%s.a", *folder, *name));
    UG_EACH (file, code->files)
        if (!ug_strings_have(sorter.flags.folders, ug_folder_of(arena, *file)))
            UG_ADD(arena, &sorter.flags.folders, ug_folder_of(arena, *file));
    return sorter.flags;
}
