#include "gpu/steps.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "gpu/cache.h"
#include "gpu/paths.h"
#include "gpu/words.h"

/* We choose the steps and their outputs. */
#define PHASES                                                                                     \
    "-c --compile -dw --device-w -dlink --device-link -cuda --cuda -cubin --cubin -fatbin "        \
    "--fatbin -ptx --ptx -optix-ir --optix-ir -ltoir --ltoir -E --preprocess -lib --lib -run "     \
    "--run -M --generate-dependencies -MM --generate-nonsystem-dependencies -MD -MMD -MP -shared"
#define OUTPUTS "-o --output-file -x --x -MF -MT -time --time"

struct question {
    struct ug_arena *arena;
    const struct ug_code *code;
    bool for_gcc;
    struct ug_strings flags;
    struct ug_strings files; /* that the flags name */
    bool names_arch, names_code;
};

static const char *name_of(struct ug_arena *arena, const char *flag)
{
    return ug_strndup(arena, flag, strcspn(flag, "="));
}

/* Whether nvcc would cut something other than a definition out of -DA=1,2 or -DF(a,b). */
static bool has_own_commas(const char *macros)
{
    int depth = 0;
    for (const char *at = macros; *at; at++) {
        if (*at == '\\' || *at == '"')
            return false; /* written for nvcc */
        depth += (*at == '(') - (*at == ')');
        const char *end = at + 1;
        while (*at == ',' && (isalnum((unsigned char)*end) || *end == '_'))
            end++;
        if (*at == ',' && (depth || isdigit((unsigned char)at[1]) || !strchr("=(,", *end)))
            return true;
    }
    return false;
}

static const char *spell_macros(const struct question *question, const char *macros)
{
    bool is_gccs =
        question->for_gcc && !question->code->shares_flags && macros[strcspn(macros, ",=")] == '=';
    return is_gccs || has_own_commas(macros) ? ug_list_item(question->arena, macros) : macros;
}

/* The options of gcc's that nvcc would take for misspellings of its own. */
static bool is_gccs_spelling(const char *flag, const char *next)
{
    if (ug_listed(flag, "-cpp -nocpp -std=legacy -std=gnu") || ug_starts_with(flag, "-std=f"))
        return true; /* gfortran's */
    if (ug_starts_with(flag, "-std="))
        return !ug_listed(flag + strlen("-std="), "c++03 c++11 c++14 c++17 c++20") &&
               ug_listed(flag + strlen("-std=") + strspn(flag + strlen("-std="), "cgnu+"),
                         "89 90 98 99 03 0x 11 1y 14 1z 17 18 2a 2x 20 2b 23 2c 26");
    return ug_listed(flag, "-Os -Og -Oz -Ofast") || ug_starts_with(flag, "-Werror=") ||
           (ug_listed(flag, "-O -Werror") && (!*next || *next == '-'));
}

static bool is_source_or_library(const char *word)
{
    const char *suffix = strrchr(word, '.');
    return *word != '-' && suffix &&
           (ug_listed(suffix, ".c .cc .cpp .cxx .cu .s .S .f .F .f90 .F90") ||
            strstr(word, ".so."));
}

/* One case's flags serve nvcc and gcc, and are often pasted from a whole command line. */
static void take_flags(struct question *question, struct ug_strings *linked)
{
    struct ug_arena *arena = question->arena;
    const struct ug_code *code = question->code;
    struct ug_strings *flags = &question->flags;
    for (size_t k = 0; k < code->flags.count; k++) {
        const char *flag = code->flags.items[k], *name = name_of(arena, flag);
        const char *next = k + 1 < code->flags.count ? code->flags.items[k + 1] : "";
        bool has_next = *next && !strchr(flag, '=');
        if (ug_listed(name, OUTPUTS)) {
            k += has_next;
        } else if (has_next && (ug_starts_with(flag, "-X") || ug_ends_with(flag, "-options") ||
                                ug_listed(flag, "-include --pre-include"))) {
            UG_ADD(arena, flags, flag, code->flags.items[++k]);
        } else if (has_next && ug_listed(flag, "-iquote -idirafter -imacros --param")) {
            ug_pass_to_host(arena, flags, flag);
            ug_pass_to_host(arena, flags, code->flags.items[++k]);
        } else if (ug_starts_with(flag, "-D") && (flag[2] || has_next)) {
            UG_ADD(arena, flags, "-D",
                   spell_macros(question,
                                flag[2] ? flag + 2 + (flag[2] == '=') : code->flags.items[++k]));
        } else if (is_gccs_spelling(flag, next)) {
            ug_pass_to_host(arena, flags, flag);
        } else if (is_source_or_library(flag)) {
            if (!question->for_gcc || !ug_ends_with(flag, ".cu"))
                UG_ADD(arena, linked, flag);
        } else if (!ug_listed(flag, PHASES)) {
            UG_ADD(arena, flags, ug_listed(flag, "-dc --device-c") ? "-rdc=true" : flag);
        }
    }
}

static bool note_file(struct question *question, const char *name)
{
    struct stat info;
    const char *path = ug_path_from(question->arena, question->code->root, name);
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode) || ug_strings_have(question->files, path))
        return false;
    UG_ADD(question->arena, &question->files, path);
    return true;
}

/* Finds what --dryrun does not tell: the files that the answer depends on, and whether the target
 * is the user's or nvcc's default. Any word may name a file, as in -Wl,lib.a. */
static bool survey(struct question *question, struct ug_strings words, struct ug_error *err)
{
    struct ug_arena *arena = question->arena;
    for (size_t k = 0; k < words.count; k++) {
        const char *word = words.items[k], *before = k ? words.items[k - 1] : "";
        const char *name = *word == '-' ? name_of(arena, word) : before;
        bool is_ccbin = ug_listed(name, "-ccbin --compiler-bindir");
        if (strchr(word, '\n') || (is_ccbin && !ug_is_plain_path(word)))
            return ug_fail(err, UG_CAUSE_CASE, question->code->flags_place,
                           "the shell inside nvcc would misread the flag '%s'", word);
        if (ug_listed(name, "-arch --gpu-architecture"))
            question->names_arch = !ug_ends_with(word, "native");
        question->names_code |= ug_listed(name, "-gencode --generate-code");
        bool has_options = ug_listed(name, "-optf --options-file") || strchr(word, '@');
        for (char *rest = ug_strdup(arena, word), *part; (part = strsep(&rest, ",=@"));)
            if (!is_ccbin && note_file(question, part) && has_options &&
                !survey(question, ug_file_words(arena, question->code->root, part), err))
                return false;
    }
    return true;
}

static struct ug_strings variable_words(const struct question *question, const char *name)
{
    const char *value = question->for_gcc ? NULL : getenv(name);
    return ug_shell_words(question->arena, value ? value : "");
}

static bool dry_run(struct ug_workshop *shop, struct ug_strings flags, const char **log,
                    struct ug_error *err)
{
    struct ug_strings command = {0};
    UG_ADD(shop->arena, &command, shop->recipe->tools->nvcc, "--dryrun", UG_STEPS_STEM ".cu");
    ug_strings_join(shop->arena, &command, flags);
    return ug_compile(shop, command, log, err);
}

/* If nvcc's complaint is of a flag such as -Wall or -fopenmp, hands that to the host compiler. */
static bool forward_refused(struct ug_arena *arena, struct ug_strings *flags, const char *log)
{
    struct ug_strings mended = {0};
    UG_EACH (flag, *flags)
        if (**flag == '-' && (*flag)[1] && strchr("OfmWpwg", (*flag)[1]) &&
            (flag == flags->items || !ug_starts_with(flag[-1], "-X")) &&
            strstr(log, ug_format(arena, "Unknown option '%s'", *flag)))
            ug_pass_to_host(arena, &mended, *flag);
        else
            UG_ADD(arena, &mended, *flag);
    bool has_changed = mended.count > flags->count;
    *flags = mended;
    return has_changed;
}

static bool make_steps(struct ug_workshop *shop, const void *context, struct ug_error *err)
{
    const struct question *question = context;
    struct ug_strings flags = question->flags;
    const char *log;
    if (!dry_run(shop, (struct ug_strings){0}, &log, err) ||
        !ug_save(shop->arena, shop->folder, "usual", log, err))
        return false;
    shop->heeds_nvcc_variables = !question->for_gcc;
    while (!dry_run(shop, flags, &log, err)) {
        if (!log)
            return false;
        if (!forward_refused(shop->arena, &flags, log))
            return ug_fail(err, UG_CAUSE_COMPILE, question->code->flags_place,
                           "nvcc refuses the flags: %s", ug_strdup(shop->arena, err->message));
    }
    return ug_save(shop->arena, shop->folder, "asked", log, err);
}

static bool load_commands(struct ug_arena *arena, const char *folder, const char *name,
                          struct ug_commands *commands, struct ug_error *err)
{
    char *log = ug_load(arena, folder, name, err), *rest = log;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        if (!ug_starts_with(line, "#$ ") || !strstr(line, UG_STEPS_STEM))
            continue;
        struct ug_strings *words = UG_PUSH(arena, *commands, ug_shell_words(arena, line + 3));
        for (size_t k = 1; k < words->count; k++)
            if (strcmp(words->items[k], ">") == 0) /* under --threads */
                words->count = k;
    }
    return log;
}

bool ug_ask_steps(struct ug_arena *arena, const struct ug_build *build, bool for_gcc,
                  struct ug_steps *steps, struct ug_error *err)
{
    struct question question = {arena, build->code, for_gcc};
    *steps = (struct ug_steps){0};
    take_flags(&question, &steps->linked);
    ug_strings_join(arena, &steps->flags, question.flags);
    UG_ADD(arena, &steps->flags, "-forward-unknown-to-host-compiler");
    struct ug_strings words = variable_words(&question, "NVCC_PREPEND_FLAGS");
    ug_strings_join(arena, &words, question.flags);
    ug_strings_join(arena, &words, steps->linked);
    for (const char *const *name = ug_nvcc_variables + 1; *name; name++)
        ug_strings_join(arena, &words, variable_words(&question, *name));
    if (!words.count)
        return true;
    if (!survey(&question, words, err))
        return false;
    if (for_gcc)
        UG_ADD(arena, &question.flags, "-forward-unknown-to-host-compiler");
    struct ug_recipe recipe = {build->tools,        build->deadline,          build->code->root,
                               .key = words,        .inputs = question.files, .make = make_steps,
                               .context = &question};
    UG_ADD(arena, &recipe.key, UG_VERSION, for_gcc ? "steps for gcc" : "steps");
    const char *folder = ug_cached(arena, &recipe, err);
    if (!folder)
        return false;
    steps->identity = basename(folder);
    steps->names_target = question.names_arch || question.names_code;
    return load_commands(arena, folder, "usual", &steps->usual, err) &&
           load_commands(arena, folder, "asked", &steps->asked, err);
}
