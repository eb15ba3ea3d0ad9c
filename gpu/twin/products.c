#include "gpu/twin/products.h"
#include "gpu/plugin.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "gpu/paths.h"
#include "gpu/twin/caller.h"
#include "gpu/twin/compile.h"
#include "gpu/twin/link.h"
#include "gpu/unit/describe.h"
#include "gpu/words.h"

/* nvcc's name for the host's half of a CUDA source. */
#define HOST_HALF ".cudafe1.cpp"
#define NO_TWIN "the build could not make its twin: "

struct ordinary {
    struct ug_arena *arena;
    const char *compiler, *folder;
    struct ug_gcc_arguments arguments;
    struct ug_strings nvcc; /* the command that ran this one, if any */
    struct ug_workshop *shop;
};

static bool has_prefix(const char *word, const char *const *prefixes)
{
    while (*prefixes && !ug_starts_with(word, *prefixes))
        prefixes++;
    return *prefixes;
}

static bool is_probe(const char *path)
{
    static const char *const signs[] = {"CMakeFiles/CMakeScratch/", "CMakeFiles/CMakeTmp",
                                        "/CompilerIdC", "/CompilerIdFortran", "meson-private/"};
    for (size_t k = 0; k < UG_COUNT(signs); k++)
        if (strstr(path, signs[k]))
            return true;
    return ug_starts_with(basename(path), "conftest.") || strstr(path, "_conftest.");
}

bool ug_wants_twins(struct ug_arena *arena, struct ug_strings command)
{
    static const char *const questions[] = {"-print-", "--print-", "--help", "-dumpv",
                                            "-dumpm",  "-dumps",   NULL};
    const char *folder = ug_resolved_path(arena, ".");
    struct ug_gcc_arguments arguments = ug_read_gcc_arguments(arena, folder, command);
    UG_EACH (argument, arguments)
        if (has_prefix(argument->option, questions) ||
            ((!*argument->option || strcmp(argument->option, "-o") == 0) &&
             is_probe(argument->value)))
            return false;
    return !is_probe(folder) &&
           (ug_gcc_value(arguments, "") || ug_gcc_has(arguments, "-l -Xlinker")) &&
           !ug_gcc_has(arguments, "-E -S -M -MM -r -fsyntax-only -### --version") &&
           !ug_strings_have(command, "--version") && !ug_strings_have(command, "-Wl,--version");
}

/* Standard input cannot be read twice, and the source of nvcc's device link is not the user's. */
static bool is_source(const struct ug_gcc_argument *argument)
{
    enum ug_source_kind kind = ug_source_kind_of(argument->value, argument->language);
    return !*argument->option && kind != UG_NO_SOURCE && strcmp(argument->value, "-") != 0 &&
           !ug_ends_with(argument->value, "/link.stub");
}

/* These write other files, or bring a runtime that would compete with the guest. */
static bool is_left_out(const struct ug_gcc_argument *argument)
{
    static const char *const prefixes[] = {
        "-M",         "-Wp,-M",     "-save-temps",    "-dump", "-fdump-", "-fopt-info",
        "-fsanitize", "-fprofile-", "-fdiagnostics-", "-g",    NULL};
    return has_prefix(argument->option, prefixes) ||
           ug_listed(argument->option, "-o -c -v -p -pg --coverage -ftest-coverage -aux-info");
}

static struct ug_strings compile_options(const struct ordinary *ordinary)
{
    struct ug_strings options = {0};
    UG_EACH (argument, ordinary->arguments)
        if (strcmp(argument->option, "-J") == 0) /* the ordinary compile has written the modules */
            UG_ADD(ordinary->arena, &options, "-I", argument->value);
        else if (*argument->option && !is_left_out(argument) &&
                 !ug_listed(argument->option, "-l -L -Xlinker"))
            ug_strings_join(ordinary->arena, &options, argument->words);
    return options;
}

/* What decides the meaning of a source. nvcc, which is asked about them, misreads many others. */
static struct ug_strings meaningful_options(const struct ordinary *ordinary,
                                            const struct ug_gcc_argument *source)
{
    static const char *const prefixes[] = {"-std=",    "-O",      "-march=",    "-fopenmp",
                                           "-ffixed-", "-ffree-", "-fdefault-", NULL};
    struct ug_strings options = {0};
    UG_EACH (argument, ordinary->arguments)
        if (ug_listed(argument->option, "-D -U -I -isystem -iquote -idirafter -include -imacros"))
            UG_ADD(ordinary->arena, &options, argument->option, argument->value);
        else if (has_prefix(argument->option, prefixes) || strcmp(argument->option, "-cpp") == 0)
            UG_ADD(ordinary->arena, &options, argument->option);
    if (source->language)
        UG_ADD(ordinary->arena, &options, "-x", source->language);
    else if (ug_ends_with(source->value, ".c") && strstr(basename(ordinary->compiler), "++"))
        UG_ADD(ordinary->arena, &options, "-x", "c++");
    return options;
}

/* The host's half starts with the line `# 1 "SOURCE"`. */
static const char *cuda_source_of(struct ug_arena *arena, const char *half)
{
    struct ug_bytes text = ug_map(half);
    const char *end = text.size ? memchr(text.start, '\n', text.size) : NULL;
    const char *line = end ? ug_strndup(arena, text.start, (size_t)(end - text.start)) : "";
    ug_unmap(text);
    struct ug_strings words = ug_shell_words(arena, line);
    return words.count > 2 ? words.items[2] : half;
}

static struct ug_strings nvcc_options(const struct ordinary *ordinary, const char *source)
{
    struct ug_strings options = {0};
    for (size_t k = 1; k < ordinary->nvcc.count; k++)
        if (strcmp(ordinary->nvcc.items[k], source) != 0)
            UG_ADD(ordinary->arena, &options, ordinary->nvcc.items[k]);
    UG_ADD(ordinary->arena, &options, "-x", "cu");
    return options;
}

/* The target, be it nvcc's default. Among several, the device is the usual one. */
static const char *device_of(const struct ordinary *ordinary)
{
    static const char list[] = "__CUDA_ARCH_LIST__=";
    UG_EACH (argument, ordinary->arguments)
        if (ug_starts_with(argument->value, list) && !strchr(argument->value, ','))
            return ug_format(ordinary->arena, "sm_%ld",
                             strtol(argument->value + strlen(list), NULL, 10) / 10);
    return "sm_90";
}

static bool describe_source(const struct ordinary *ordinary, const struct ug_gcc_argument *input,
                            const char *source, const char *unit, struct ug_cargo *cargo,
                            struct ug_error *err)
{
    struct ug_arena *arena = ordinary->arena;
    const struct ug_recipe *recipe = ordinary->shop->recipe;
    struct ug_code code = {ordinary->folder, .arch = device_of(ordinary),
                           .is_port = ug_ends_with(input->value, HOST_HALF)};
    struct ug_build build = {recipe->tools, &code, NULL, recipe->deadline};
    if (code.is_port && !ordinary->nvcc.count)
        return ug_fail(err, UG_CAUSE_UNSUPPORTED, UG_NOWHERE,
                       "its host code was compiled apart from nvcc; let nvcc make the object");
    struct ug_strings options =
        code.is_port ? nvcc_options(ordinary, source) : meaningful_options(ordinary, input);
    UG_EACH (option, options)
        UG_PUSH(arena, code.flags, *option);
    UG_PUSH(arena, code.files, ug_path_from(arena, ordinary->folder, source));
    const char *text = ug_describe_unit(arena, &build, unit, err);
    if (text)
        ug_cargo_add_text(arena, cargo, UG_PARCEL_UNIT, unit, text);
    return text;
}

/* The path of the twin's object, or NULL. Its unit is added to `cargo`. */
static const char *compile_source(const struct ordinary *ordinary,
                                  const struct ug_gcc_argument *input, struct ug_cargo *cargo,
                                  struct ug_error *err)
{
    struct ug_arena *arena = ordinary->arena;
    const struct ug_recipe *recipe = ordinary->shop->recipe;
    const char *source =
        ug_ends_with(input->value, HOST_HALF) ? cuda_source_of(arena, input->value) : input->value;
    enum ug_source_kind kind = ug_source_kind_of(input->value, input->language);
    struct ug_strings options = compile_options(ordinary), identity = {0}, command = {0};
    UG_ADD(arena, &identity, ordinary->folder, source);
    ug_strings_join(arena, &identity, options);
    ug_strings_join(arena, &identity, ordinary->nvcc);
    const char *unit = ug_unit_name(arena, source, identity);
    const char *object = ug_format(arena, "%s/%s.o", ordinary->shop->scratch, unit);

    struct ug_build build = {recipe->tools, .deadline = recipe->deadline};
    UG_ADD(arena, &command, ordinary->compiler, "-c", "-o", object, "-fno-diagnostics-show-caret");
    ug_strings_join(arena, &command, options);
    if (kind == UG_FORTRAN_SOURCE)
        UG_ADD(arena, &command, "-J", ordinary->shop->scratch);
    if (input->language)
        UG_ADD(arena, &command, "-x", input->language);
    UG_ADD(arena, &command, input->value);
    if (kind == UG_ASSEMBLY)
        ug_cargo_add_text(arena, cargo, UG_PARCEL_UNTWINNED, "",
                          ug_path_from(arena, ordinary->folder, source));
    bool is_made =
        kind == UG_ASSEMBLY
            ? ug_compile(ordinary->shop, command, NULL, err)
            : ug_hook_flags(arena, &build, ordinary->compiler, unit, options, &command, err) &&
                  ug_compile_with_plugin(ordinary->shop, command, err) &&
                  describe_source(ordinary, input, source, unit, cargo, err);
    if (!is_made && !*err->file)
        snprintf(err->file, sizeof err->file, "%s", ug_path_from(arena, ordinary->folder, source));
    return is_made ? object : NULL;
}

static bool link_product(const struct ordinary *ordinary, const char *product,
                         struct ug_cargo *cargo, struct ug_error *err)
{
    struct ug_arena *arena = ordinary->arena;
    struct ug_strings command = {0};
    UG_ADD(arena, &command, ordinary->compiler);
    UG_EACH (argument, ordinary->arguments) {
        const char *object =
            is_source(argument) ? compile_source(ordinary, argument, cargo, err) : "";
        if (!object)
            return false;
        if (*object)
            UG_ADD(arena, &command, object);
        else if (!is_left_out(argument))
            ug_strings_join(arena, &command, argument->words);
    }
    return ug_link_twin(ordinary->shop, command, product, cargo, err);
}

/* Of an object if there is a `source`, and else of a link. */
static bool make_cargo(const struct ordinary *ordinary, const struct ug_gcc_argument *source,
                       const char *product, struct ug_cargo *cargo, struct ug_error *err)
{
    if (!source)
        return link_product(ordinary, product, cargo, err);
    const char *object = compile_source(ordinary, source, cargo, err);
    return object && ug_cargo_add_file(ordinary->arena, cargo, UG_PARCEL_OBJECT, "", object, err);
}

static bool make_in_workshop(struct ordinary ordinary, const struct ug_gcc_argument *source,
                             const char *product, struct ug_deadline deadline,
                             struct ug_cargo *cargo, struct ug_error *err)
{
    struct ug_toolchain tools;
    struct ug_recipe recipe = {&tools, deadline, ordinary.folder};
    struct ug_workshop shop;
    if (!ug_toolchain_find(ordinary.arena, &tools, err) ||
        !ug_workshop_open(ordinary.arena, &recipe, &shop, err))
        return false;
    ordinary.shop = &shop;
    bool is_made = make_cargo(&ordinary, source, product, cargo, err);
    close(shop.headers);
    ug_remove_tree(shop.folder);
    return is_made;
}

static void add_twin(const struct ordinary *ordinary, const struct ug_gcc_argument *source,
                     const char *product, struct ug_deadline deadline)
{
    struct ug_arena *arena = ordinary->arena;
    struct ug_bytes file = ug_map(product);
    bool is_elf = ug_elf_type(file) != ET_NONE;
    ug_unmap(file);
    if (!is_elf)
        return;
    struct ug_cargo cargo = {0};
    struct ug_error err;
    if (!make_in_workshop(*ordinary, source, product, deadline, &cargo, &err)) {
        const char *place = *err.file ? err.file : ug_path_from(arena, ordinary->folder, product);
        const char *message = ug_true_paths(arena, ordinary->folder, err.message);
        ug_error_set(&err, err.cause,
                     (struct ug_place){ug_true_paths(arena, ordinary->folder, place), err.line},
                     "%s%s", ug_starts_with(message, NO_TWIN) ? "" : NO_TWIN, message);
        cargo.count = 0;
        ug_cargo_add_failure(arena, &cargo, &err);
    }
    ug_cargo_attach(arena, cargo, product, &err);
}

static const char *object_of(struct ug_arena *arena, const char *source)
{
    const char *name = basename(source), *suffix = strrchr(name, '.');
    return ug_format(arena, "%.*s.o", (int)(suffix ? (size_t)(suffix - name) : strlen(name)), name);
}

void ug_add_twins(struct ug_arena *arena, struct ug_strings command, struct ug_deadline deadline)
{
    struct ordinary ordinary = {arena, command.items[0], ug_resolved_path(arena, ".")};
    ordinary.arguments = ug_read_gcc_arguments(arena, ordinary.folder, command);
    ordinary.nvcc = ug_adopt_calling_nvcc(arena);
    const char *output = ug_gcc_value(ordinary.arguments, "-o");
    if (!ug_gcc_has(ordinary.arguments, "-c")) {
        add_twin(&ordinary, NULL, output ? output : "a.out", deadline);
        return;
    }
    UG_EACH (argument, ordinary.arguments)
        if (is_source(argument) &&
            ug_source_kind_of(argument->value, argument->language) != UG_ASSEMBLY)
            add_twin(&ordinary, argument, output ? output : object_of(arena, argument->value),
                     deadline);
}
