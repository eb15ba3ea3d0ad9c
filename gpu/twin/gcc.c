#include "gpu/twin/gcc.h"

#include <string.h>
#include <unistd.h>

#include "gpu/paths.h"
#include "gpu/words.h"

enum { DEEPEST_OPTIONS_FILE = 16 };

static const struct {
    enum ug_source_kind kind;
    const char *suffixes, *languages;
} source_kinds[] = {
    {UG_C_SOURCE, ".c .i .cc .cp .cpp .cxx .c++ .C .CPP .ii", "c c++ cpp-output c++-cpp-output"},
    {UG_FORTRAN_SOURCE,
     ".f .for .ftn .fpp .f90 .f95 .f03 .f08 .F .FOR .FTN .FPP .F90 .F95 .F03 .F08",
     "f77 f77-cpp-input f95 f95-cpp-input"},
    {UG_CUDA_SOURCE, ".cu", "cu"},
    {UG_ASSEMBLY, ".s .S .sx", "assembler assembler-with-cpp"},
};

enum ug_source_kind ug_source_kind_of(const char *path, const char *language)
{
    const char *suffix = strrchr(path, '.');
    for (size_t k = 0; k < UG_COUNT(source_kinds); k++)
        if (language ? ug_listed(language, source_kinds[k].languages)
                     : suffix && ug_listed(suffix, source_kinds[k].suffixes))
            return source_kinds[k].kind;
    return UG_NO_SOURCE;
}

/* Their value may be joined to them, or be the next word. */
static const char *const joinable[] = {"-o", "-x",  "-l",  "-L",  "-I",       "-D",      "-U",
                                       "-J", "-MF", "-MT", "-MQ", "-isystem", "-include"};
#define SEPARATE                                                                                   \
    "-A -B -T -e -u -z -Xassembler -Xlinker -Xpreprocessor -aux-info -dumpbase -dumpbase-ext "     \
    "-dumpdir -fintrinsic-modules-path -idirafter -imacros -imultiarch -imultilib -iprefix "       \
    "-iquote -isysroot -iwithprefix -iwithprefixbefore -specs -wrapper --param --sysroot"

static void expand(struct ug_arena *arena, const char *folder, struct ug_strings words, int depth,
                   struct ug_strings *all)
{
    UG_EACH (word, words)
        if (**word == '@' && depth < DEEPEST_OPTIONS_FILE &&
            access(ug_path_from(arena, folder, *word + 1), R_OK) == 0)
            expand(arena, folder, ug_file_words(arena, folder, *word + 1), depth + 1, all);
        else
            UG_ADD(arena, all, strcmp(*word, "--shared") == 0 ? "-shared" : *word);
}

static void add_linker_list(struct ug_arena *arena, const char *folder, const char *list,
                            struct ug_gcc_arguments *arguments)
{
    struct ug_strings items = {0}, all = {0};
    for (char *rest = ug_strdup(arena, list), *item; (item = strsep(&rest, ","));)
        UG_ADD(arena, &items, item);
    expand(arena, folder, items, 0, &all);
    UG_EACH (item, all) {
        struct ug_gcc_argument argument = {"-Xlinker", *item};
        UG_ADD(arena, &argument.words, "-Xlinker", *item);
        UG_PUSH(arena, *arguments, argument);
    }
}

/* Moves `at` past the argument. */
static struct ug_gcc_argument read_argument(struct ug_arena *arena, struct ug_strings words,
                                            size_t *at)
{
    const char *word = words.items[(*at)++];
    bool is_input = *word != '-' || !word[1], takes_next = ug_listed(word, SEPARATE);
    struct ug_gcc_argument argument = {is_input ? "" : word, is_input ? word : ""};
    UG_ADD(arena, &argument.words, word);
    for (size_t k = 0; k < UG_COUNT(joinable); k++)
        if (ug_starts_with(word, joinable[k])) {
            argument.option = joinable[k];
            argument.value = word + strlen(joinable[k]);
            takes_next = !*argument.value;
        }
    if (takes_next && *at < words.count)
        UG_ADD(arena, &argument.words, argument.value = words.items[(*at)++]);
    return argument;
}

struct ug_gcc_arguments ug_read_gcc_arguments(struct ug_arena *arena, const char *folder,
                                              struct ug_strings command)
{
    struct ug_gcc_arguments arguments = {0};
    struct ug_strings words = {0};
    const char *language = NULL;
    expand(arena, folder, command, 0, &words);
    for (size_t at = 1; at < words.count;) {
        struct ug_gcc_argument argument = read_argument(arena, words, &at);
        argument.language = language;
        if (strcmp(argument.option, "-x") == 0)
            language = strcmp(argument.value, "none") == 0 ? NULL : argument.value;
        else if (ug_starts_with(argument.option, "-Wl,"))
            add_linker_list(arena, folder, argument.option + strlen("-Wl,"), &arguments);
        else
            UG_PUSH(arena, arguments, argument);
    }
    return arguments;
}

bool ug_gcc_has(struct ug_gcc_arguments arguments, const char *options)
{
    UG_EACH (argument, arguments)
        if (ug_listed(argument->option, options))
            return true;
    return false;
}

const char *ug_gcc_value(struct ug_gcc_arguments arguments, const char *option)
{
    const char *value = NULL;
    UG_EACH (argument, arguments)
        if (strcmp(argument->option, option) == 0)
            value = argument->value;
    return value;
}
