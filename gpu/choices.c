#include "gpu/choices.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "gpu/cache.h"
#include "gpu/diagnostics.h"
#include "gpu/paths.h"
#include "gpu/words.h"

enum { DEEPEST_OPTIONS_FILE = 16 };

struct reading {
    struct ug_arena *arena;
    const struct ug_build *build;
    const struct ug_steps *steps;
    bool for_gcc;
    struct ug_choices *choices;
    struct ug_writer macros, headers;
    struct ug_strings library_names, library_folders;
    const char *unsafe_word;
};

/* The first command that holds `word`, or an empty one. */
static struct ug_strings command_with(struct ug_commands commands, const char *word)
{
    UG_EACH (command, commands)
        if (ug_strings_have(*command, word))
            return *command;
    return (struct ug_strings){0};
}

/* Whether nvcc says this of its own accord. */
static bool is_usual(struct ug_strings usual, const char *word)
{
    return !*word || strstr(word, UG_STEPS_STEM) || ug_strings_have(usual, word);
}

/* The toolkit's files are known by its true name, though flags often reach it through a link. */
static const char *absolute(const struct reading *reading, const char *name)
{
    const char *path = ug_path_from(reading->arena, reading->build->code->root, name);
    const char *real = ug_resolved_path(reading->arena, path);
    return ug_starts_with(real, reading->build->tools->home) ? real : path;
}

static const char *for_compiler(const struct reading *reading, const char *path)
{
    path = absolute(reading, path);
    return ug_is_installed(reading->build->tools, path)
               ? path
               : ug_portable_path(reading->arena, reading->build->code->root, path);
}

static void link_file(struct reading *reading, const char *name)
{
    const struct ug_code *code = reading->build->code;
    const char *path = absolute(reading, name);
    UG_EACH (source, code->files)
        if (strcmp(ug_resolved_path(reading->arena, *source),
                   ug_resolved_path(reading->arena, path)) == 0)
            return;
    UG_ADD(reading->arena, &reading->choices->linker, for_compiler(reading, name));
    UG_ADD(reading->arena, &reading->choices->libraries, path);
}

/* False if the word is none of the linker's options. */
static bool read_link_option(struct reading *reading, const char *word)
{
    struct ug_arena *arena = reading->arena;
    struct ug_strings *linker = &reading->choices->linker;
    if (ug_starts_with(word, "-l")) {
        UG_ADD(arena, &reading->library_names, word + 2);
        UG_ADD(arena, linker, word);
    } else if (ug_starts_with(word, "-L")) {
        const char *folder = for_compiler(reading, word + 2);
        UG_ADD(arena, &reading->library_folders, word + 2);
        UG_ADD(arena, linker, ug_format(arena, "-L%s", folder), "-Xlinker",
               ug_format(arena, "-rpath=%s", folder));
    } else if (ug_starts_with(word, "-Wl,")) {
        for (char *rest = ug_strdup(arena, word + 4), *part; (part = strsep(&rest, ","));)
            UG_ADD(arena, linker, "-Xlinker", part);
    } else {
        return false;
    }
    return true;
}

/* The user's part starts the group, and the toolkit's own folders follow it. */
static void read_linker(struct reading *reading)
{
    static const char start[] = "-Wl,--start-group";
    struct ug_strings words = command_with(reading->steps->asked, start),
                      usual = command_with(reading->steps->usual, start);
    size_t k = 0;
    while (k < words.count && strcmp(words.items[k++], start) != 0)
        continue;
    for (; k < words.count; k++) {
        const char *word = words.items[k];
        if (ug_starts_with(word, "-L") && ug_strings_have(usual, word))
            break;
        if (strcmp(word, "-Xlinker") == 0 && k + 1 < words.count)
            UG_ADD(reading->arena, &reading->choices->linker, word, words.items[++k]);
        else if (!read_link_option(reading, word) && *word != '-' && !strstr(word, "tmpxft_") &&
                 !strstr(word, UG_STEPS_STEM) && !ug_ends_with(word, "_dlink.o"))
            link_file(reading, word);
    }
}

static void find_libraries(struct reading *reading)
{
    struct ug_arena *arena = reading->arena;
    ug_strings_join(arena, &reading->library_folders, ug_path_variable(arena, "LIBRARY_PATH"));
    UG_EACH (name, reading->library_names)
        UG_EACH (folder, reading->library_folders) {
            const char *path = absolute(reading, *folder);
            UG_ADD(arena, &reading->choices->libraries, ug_format(arena, "%s/lib%s.a", path, *name),
                   **name == ':' ? ug_format(arena, "%s/%s", path, *name + 1)
                                 : ug_format(arena, "%s/lib%s.so", path, *name));
        }
}

/* A name such as N or T would break the headers that precede the user's code, and sets up none. */
static bool is_plain_name(const char *macro)
{
    return *macro != '_' && !ug_starts_with(macro, "CU") && !ug_starts_with(macro, "CCCL_") &&
           !ug_starts_with(macro, "NDEBUG");
}

static void read_macro(struct reading *reading, const char *option, const char *macro)
{
    int name = (int)strcspn(macro, "=");
    UG_ADD(reading->arena,
           is_plain_name(macro) ? &reading->choices->deferred : &reading->choices->preprocessor,
           ug_format(reading->arena, "%s%s", option, macro));
    if (!is_plain_name(macro))
        return;
    if (option[1] == 'U')
        ug_putf(&reading->macros, "#undef %s\n", macro);
    else
        ug_putf(&reading->macros, "#define %.*s %s\n", name, macro,
                macro[name] ? macro + name + 1 : "1");
}

static void read_preprocessor_option(struct reading *reading, const char *option, const char *value)
{
    if (ug_listed(option, "-D -U")) {
        read_macro(reading, option, value);
    } else if (strcmp(option, "-include") == 0) { /* sought where gcc runs, then on the path */
        UG_ADD(reading->arena, &reading->choices->deferred, option, value);
        ug_putf(&reading->headers, "#include \"%s\"\n",
                access(absolute(reading, value), F_OK) == 0 ? for_compiler(reading, value) : value);
    } else if (strcmp(option, "-imacros") == 0) {
        UG_ADD(reading->arena, &reading->choices->preprocessor, option, value);
    } else if (*option && option[1] != 'M') {
        UG_ADD(reading->arena, &reading->choices->folders, absolute(reading, value));
        UG_ADD(reading->arena, &reading->choices->preprocessor, option,
               for_compiler(reading, value));
    }
}

static void read_standard(struct ug_choices *choices, const char *name)
{
    const char *year = strstr(name, "++");
    if (!year)
        choices->is_strict_c = *name != 'g';
    else
        choices->cxx_standard = year[2] == '2'                 ? 20
                                : ug_listed(year + 2, "17 1z") ? 17
                                : ug_listed(year + 2, "14 1y") ? 14
                                                               : 11;
}

static void read_host_option(struct reading *reading, const char *word)
{
    struct ug_choices *choices = reading->choices;
    if (ug_starts_with(word, "-std=")) {
        read_standard(choices, word + strlen("-std="));
        UG_ADD(reading->arena, &choices->standards, word);
    } else if (!read_link_option(reading, word) && !ug_starts_with(word, "-Werror") &&
               !ug_starts_with(word, "-M") && !ug_listed(word, "-c -g -pg -pedantic-errors")) {
        UG_ADD(reading->arena, &choices->host, word);
    }
    choices->optimises |= ug_starts_with(word, "-O");
}

/* gcc's words, with those of @FILE and -Wp,LIST in their places. */
static void unpack(const struct reading *reading, struct ug_strings words, int depth,
                   struct ug_strings *all)
{
    struct ug_arena *arena = reading->arena;
    UG_EACH (word, words)
        if (**word == '@' && depth < DEEPEST_OPTIONS_FILE &&
            access(absolute(reading, *word + 1), R_OK) == 0)
            unpack(reading, ug_file_words(arena, reading->build->code->root, *word + 1), depth + 1,
                   all);
        else if (ug_starts_with(*word, "-Wp,"))
            for (char *rest = ug_strdup(arena, *word + 4), *part; (part = strsep(&rest, ","));)
                UG_ADD(arena, all, ug_listed(part, "-MD -MMD") ? "-MF" : part);
        else if (strcmp(*word, "-Xpreprocessor") != 0)
            UG_ADD(arena, all, *word);
}

static const char *option_with_value(const char *word)
{
    static const char *const options[] = {"-D",       "-U",       "-I",  "-isystem",
                                          "-iquote",  "-include", "-MF", "-idirafter",
                                          "-imacros", "-MT",      "-MQ"};
    for (size_t k = 0; k < UG_COUNT(options); k++)
        if (ug_starts_with(word, options[k]))
            return options[k];
    return NULL;
}

/* The preprocessing of device code, where the host compiler has all its options. */
static void read_preprocessor(struct reading *reading, struct ug_strings command,
                              struct ug_strings usual)
{
    struct ug_arena *arena = reading->arena;
    struct ug_choices *choices = reading->choices;
    struct ug_strings words = {0};
    unpack(reading, command, 0, &words);
    for (size_t k = 1; k < words.count; k++) {
        const char *word = words.items[k], *option = option_with_value(word);
        if (ug_starts_with(word, "-D__CUDA_ARCH_LIST__=") && reading->steps->names_target &&
            !reading->for_gcc)
            UG_ADD(arena, &choices->preprocessor, "-U__CUDA_ARCH_LIST__", word);
        if (ug_starts_with(word, reading->for_gcc ? "-D__CUDA" : "-D__CUDA_ARCH"))
            continue;
        if (option && !word[strlen(option)] && k + 1 < words.count) {
            if (!is_usual(usual, words.items[++k]))
                read_preprocessor_option(reading, option, words.items[k]);
        } else if (is_usual(usual, word)) {
            continue;
        } else if (option) {
            read_preprocessor_option(reading, option, word + strlen(option));
        } else {
            read_host_option(reading, word);
        }
    }
    const char *compiler = command.count ? command.items[0] : "";
    if (!is_usual(usual, compiler)) {
        const char *path =
            strchr(compiler, '/') ? absolute(reading, compiler) : ug_program_find(arena, compiler);
        UG_ADD(arena, &choices->dialect, "-ccbin", compiler);
        choices->identity =
            ug_format(arena, "%s %s", choices->identity, path ? ug_file_stamp(arena, path) : "");
    }
}

/* nvcc quotes differently for each of its tools, and for none so that any word gets through. */
static void pass_to_tool(struct reading *reading, struct ug_strings *flags, const char *option,
                         const char *word)
{
    if (!ug_is_plain_word(word))
        reading->unsafe_word = word;
    UG_ADD(reading->arena, flags, option,
           strcmp(option, "-Xcudafe") == 0 ? ug_format(reading->arena, "\"%s\"", word)
                                           : ug_list_item(reading->arena, word));
}

/* What nvcc tells cicc in every build or must know itself, and how to ask it for that. */
static const char *const respellings[][2] = {
    {"-ftz=0", "-ftz=false"},
    {"-ftz=1", "-ftz=true"},
    {"-prec_div=0", "-prec-div=false"},
    {"-prec_div=1", "-prec-div=true"},
    {"-prec_sqrt=0", "-prec-sqrt=false"},
    {"-prec_sqrt=1", "-prec-sqrt=true"},
    {"-fmad=0", "-fmad=false"},
    {"-fmad=1", "-fmad=true"},
    {"-fast-math", "-use_fast_math"},
    {"-g", "-G"},
    {"--device-c", "-rdc=true"},
    {"--partial-link", "-ewp"},
};

/* These follow from those, or are ours to choose. Warnings stay off, as some are of our code. */
#define IGNORED_BY_CICC                                                                            \
    "-w --debug_mode --gen_div_approx_ftz -generate-line-info -olto --device-syntax-only "         \
    "-show-src "                                                                                   \
    "--host-stub-linkage-explicit --promote_warnings --brief_diagnostics --gen_module_id_file"
#define IGNORED_BY_PTXAS "-w --warning-as-error -Werror --generate-line-info"

/* The front end's options stand before -arch. */
static void read_compiler(struct reading *reading, struct ug_strings words, struct ug_strings usual)
{
    struct ug_arena *arena = reading->arena;
    struct ug_choices *choices = reading->choices;
    bool is_front = true, is_debug = ug_strings_have(words, "-g");
    for (size_t k = 1; k < words.count; k++) {
        const char *word = words.items[k];
        size_t row = 0;
        while (row < UG_COUNT(respellings) && strcmp(word, respellings[row][0]) != 0)
            row++;
        is_front &= strcmp(word, "-arch") != 0;
        if (row < UG_COUNT(respellings))
            UG_ADD(arena, &choices->device, respellings[row][1]);
        else if (ug_starts_with(word, "--diag_error"))
            k += !strchr(word, '=');
        else if (is_usual(usual, word) || ug_listed(word, IGNORED_BY_CICC) ||
                 ug_starts_with(word, "compute_") || ug_starts_with(word, "--c++") ||
                 strstr(word, "_version=") || (is_debug && strcmp(word, "-O0") == 0))
            continue;
        else if (is_front)
            pass_to_tool(reading, &choices->dialect, "-Xcudafe", word);
        else
            pass_to_tool(reading, &choices->device, "-Xcicc", word);
    }
    choices->is_relocatable = ug_strings_have(words, "--device-c");
    choices->fast_math = ug_strings_have(words, "-fast-math");
    choices->no_contraction = ug_strings_have(words, "-fmad=0");
}

static void read_assembler(struct reading *reading, struct ug_strings words,
                           struct ug_strings usual)
{
    struct ug_choices *choices = reading->choices;
    for (size_t k = 1; k < words.count; k++) {
        const char *word = words.items[k];
        if (!is_usual(usual, word) && !ug_starts_with(word, "-arch=") &&
            !ug_listed(word, IGNORED_BY_PTXAS))
            pass_to_tool(reading, &choices->device, "-Xptxas", word);
        choices->no_contraction |=
            ug_listed(word, "-fmad=false --fmad=false") ||
            (strcmp(word, "false") == 0 && ug_listed(words.items[k - 1], "-fmad --fmad"));
    }
}

static bool read_steps(struct reading *reading, struct ug_error *err)
{
    static const char preprocessor[] = "-DCUDA_DOUBLE_MATH_FUNCTIONS", compiler[] = "-arch";
    const struct ug_steps *steps = reading->steps;
    if (!command_with(steps->asked, compiler).count ||
        !command_with(steps->asked, preprocessor).count)
        return ug_fail(err, UG_CAUSE_COMPILE, reading->build->code->flags_place,
                       "under these flags nvcc compiles no device code");
    read_linker(reading);
    UG_EACH (name, steps->linked)
        link_file(reading, *name);
    read_preprocessor(reading, command_with(steps->asked, preprocessor),
                      command_with(steps->usual, preprocessor));
    find_libraries(reading);
    if (reading->for_gcc) {
        reading->choices->dialect.count = 0;
        return true;
    }
    read_compiler(reading, command_with(steps->asked, compiler),
                  command_with(steps->usual, compiler));
    read_assembler(reading, command_with(steps->asked, "ptxas"),
                   command_with(steps->usual, "ptxas"));
    if (steps->names_target)
        reading->choices->images = ug_read_images(reading->arena, steps->asked);
    return !reading->unsafe_word ||
           ug_fail(err, UG_CAUSE_CASE, reading->build->code->flags_place,
                   "the shell inside nvcc would misread the flag '%s'", reading->unsafe_word);
}

bool ug_read_choices(struct ug_arena *arena, const struct ug_build *build, bool for_gcc,
                     struct ug_choices *choices, struct ug_error *err)
{
    struct ug_steps steps;
    if (!ug_ask_steps(arena, build, for_gcc, &steps, err))
        return false;
    *choices = (struct ug_choices){steps.identity, .cxx_standard = 17};
    struct reading reading = {arena, build, &steps, for_gcc, choices, {arena}, {arena}};
    if (steps.identity && !read_steps(&reading, err))
        return false;
    choices->prologue =
        ug_format(arena, "%s%s", ug_written(&reading.macros), ug_written(&reading.headers));
    const char *device = build->code->arch ? build->code->arch + strlen("sm_") : "90";
    if (!choices->images.count)
        UG_PUSH(arena, choices->images, (struct ug_image){device});
    choices->target = ug_image_to_emulate(choices->images, device);
    UG_EACH (file, build->code->files)
        if (!ug_strings_have(choices->folders, ug_folder_of(arena, *file)))
            UG_ADD(arena, &choices->folders, ug_folder_of(arena, *file));
    return true;
}

struct ug_strings ug_nvcc_command(struct ug_arena *arena, const struct ug_toolchain *tools,
                                  const struct ug_choices *choices)
{
    struct ug_strings command = {0};
    UG_ADD(arena, &command, tools->nvcc, "-w",
           ug_format(arena, "-gencode=arch=compute_%s,code=sm_%s", choices->target.source,
                     choices->target.machine),
           ug_format(arena, "-std=c++%d", choices->cxx_standard));
    ug_strings_join(arena, &command, choices->dialect);
    UG_EACH (word, choices->preprocessor)
        ug_pass_to_host(arena, &command, *word);
    UG_EACH (word, choices->host)
        ug_pass_to_host(arena, &command, *word);
    return command;
}
