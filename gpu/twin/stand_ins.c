#include "gpu/twin/stand_ins.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "gpu/cache.h"
#include "gpu/paths.h"
#include "gpu/toolchain.h"
#include "gpu/words.h"

#define FOLDER "/stand-ins/"
#define CCBIN "-ccbin --compiler-bindir"

enum { SCRIPT_LIMIT = 1 << 16 };

static bool is_stand_in(const char *path)
{
    return strstr(path, "/ulpgate" FOLDER);
}

/* [TRIPLET-]NAME[-VERSION] */
static bool is_compiler_name(struct ug_arena *arena, const char *name)
{
    char *bare = ug_strdup(arena, name), *dash = strrchr(bare, '-');
    if (dash && !dash[1 + strspn(dash + 1, "0123456789.")])
        *dash = '\0';
    dash = ug_starts_with(bare, "x86_64-") && strstr(bare, "-linux") ? strrchr(bare, '-') : NULL;
    return ug_listed(dash ? dash + 1 : bare, "gcc g++ cc c++ gfortran f77 f95 nvcc");
}

static bool needs_stand_in(struct ug_arena *arena, const char *path)
{
    return is_compiler_name(arena, basename(path)) && access(path, X_OK) == 0 &&
           !is_stand_in(path) && !strstr(basename(ug_resolved_path(arena, path)), "clang");
}

static const char *quoted(struct ug_arena *arena, const char *text)
{
    struct ug_writer word = {arena};
    for (; *text; text++)
        ug_putf(&word, *text == '\'' ? "'\\%c'" : "%c", *text);
    return ug_format(arena, "'%s'", ug_written(&word));
}

static void write_script(FILE *out, const void *text)
{
    fputs(text, out);
    fchmod(fileno(out), 0755);
}

/* The stamps change the script with what it runs, which is how ccache notices a new compiler. */
static bool write_stand_in(struct ug_arena *arena, const char *folder, const char *self,
                           const char *compiler, struct ug_error *err)
{
    struct ug_error ignored;
    const char *path = ug_format(arena, "%s/%s", folder, basename(compiler));
    const char *text =
        ug_format(arena,
                  "#!/bin/sh\n# Written by ulpgate: %1$s, %2$s\n"
                  "[ -x %3$s ] && exec %3$s %4$s %5$s \"$@\"\nexec %5$s \"$@\"\n",
                  ug_file_stamp(arena, self), ug_file_stamp(arena, compiler), quoted(arena, self),
                  ug_ends_with(compiler, "nvcc") ? UG_AS_NVCC : UG_AS_GCC, quoted(arena, compiler));
    const char *old = ug_file_read(arena, path, SCRIPT_LIMIT, NULL, &ignored);
    return (old && strcmp(old, text) == 0) || ug_file_write(path, write_script, text, err);
}

/* Builds often find the toolkit as the folder above that of `which nvcc`. */
static void mirror_toolkit(struct ug_arena *arena, const char *folder, const char *nvcc)
{
    static const char *const parts[] = {"../include", "../lib",    "../lib64",        "../nvvm",
                                        "../targets", "../extras", "../version.json", "crt",
                                        "ptxas",      "nvlink",    "fatbinary",       "cuobjdump",
                                        "nvdisasm",   "bin2c"};
    for (size_t k = 0; k < UG_COUNT(parts); k++) {
        const char *part = ug_format(arena, "%s/%s", ug_folder_of(arena, nvcc), parts[k]);
        if (access(part, F_OK) == 0 &&
            symlink(part, ug_format(arena, "%s/%s", folder, parts[k])) != 0)
            continue; /* it is there from before */
    }
}

/* The folder with a stand-in for each, under its name; or NULL. */
static const char *make_stand_ins(struct ug_arena *arena, struct ug_strings compilers,
                                  struct ug_error *err)
{
    const char *self = ug_resolved_path(arena, "/proc/self/exe"), *data = ug_data_folder(arena);
    if (!data || *data != '/' || strchr(data, ':') || !ug_is_plain_path(data))
        return ug_fail_null(err, UG_CAUSE_MACHINE, UG_NOWHERE,
                            "there is no folder for the compilers' stand-ins: set XDG_DATA_HOME to "
                            "an absolute path with a plain name");
    struct ug_strings identity = {0};
    UG_ADD(arena, &identity, self);
    ug_strings_join(arena, &identity, compilers);
    const char *folder =
        ug_format(arena, "%s" FOLDER "%.12s/bin", data, ug_strings_digest(arena, identity));
    if (!ug_make_folders(folder, err))
        return NULL;
    UG_EACH (compiler, compilers) {
        if (!write_stand_in(arena, folder, self, *compiler, err))
            return NULL;
        if (ug_ends_with(*compiler, "nvcc"))
            mirror_toolkit(arena, folder, *compiler);
    }
    return folder;
}

static const char *make_stand_in(struct ug_arena *arena, const char *compiler, struct ug_error *err)
{
    struct ug_strings one = {0};
    UG_ADD(arena, &one, compiler);
    const char *folder = make_stand_ins(arena, one, err);
    return folder ? ug_format(arena, "%s/%s", folder, basename(compiler)) : NULL;
}

static struct ug_strings compilers_on_path(struct ug_arena *arena)
{
    struct ug_strings folders = ug_path_variable(arena, "PATH"), names = {0}, compilers = {0};
    UG_EACH (folder, folders) {
        struct dirent **entries;
        int count = **folder == '/' ? scandir(*folder, &entries, NULL, alphasort) : -1;
        for (int k = 0; k < count; k++) {
            const char *name = entries[k]->d_name;
            if (is_compiler_name(arena, name) && !ug_strings_have(names, name))
                UG_ADD(arena, &names, ug_strdup(arena, name));
            free(entries[k]);
        }
        if (count >= 0)
            free(entries);
    }
    UG_EACH (name, names) {
        const char *path = ug_program_find(arena, *name);
        if (path && needs_stand_in(arena, path))
            UG_ADD(arena, &compilers, path);
    }
    struct ug_error ignored;
    const char *nvcc = ug_program_find(arena, "nvcc") ? NULL : ug_nvcc_find(arena, &ignored);
    if (nvcc && needs_stand_in(arena, nvcc))
        UG_ADD(arena, &compilers, nvcc);
    return compilers;
}

bool ug_enter_stand_ins(struct ug_arena *arena, struct ug_error *err)
{
    static const char *const variables[] = {"CC", "CXX", "FC", "F77", "F90", "NVCC", "CUDACXX"};
    ug_leave_stand_ins(arena);
    const char *folder = make_stand_ins(arena, compilers_on_path(arena), err),
               *path = getenv("PATH");
    if (!folder)
        return false;
    setenv("PATH", ug_format(arena, "%s:%s", folder, path ? path : "/usr/bin:/bin"), 1);
    for (size_t k = 0; k < UG_COUNT(variables); k++) {
        const char *compiler = getenv(variables[k]);
        if (!compiler || *compiler != '/' || !needs_stand_in(arena, compiler))
            continue;
        if (!(compiler = make_stand_in(arena, compiler, err)))
            return false;
        setenv(variables[k], compiler, 1);
    }
    return true;
}

void ug_leave_stand_ins(struct ug_arena *arena)
{
    struct ug_strings folders = ug_path_variable(arena, "PATH"), others = {0};
    UG_EACH (folder, folders)
        if (!is_stand_in(*folder))
            UG_ADD(arena, &others, *folder);
    if (others.count < folders.count)
        setenv("PATH", UG_JOINED(arena, others, ":"), 1);
}

/* What to give -ccbin in the place of `chosen`, which is a compiler or a folder of them. What does
 * not exist is left for nvcc to complain of. */
static const char *stand_in_for_choice(struct ug_arena *arena, const char *chosen,
                                       struct ug_error *err)
{
    const char *here = ug_resolved_path(arena, "."), *path = ug_path_from(arena, here, chosen);
    struct ug_strings pair = {0};
    UG_ADD(arena, &pair, ug_format(arena, "%s/gcc", path), ug_format(arena, "%s/g++", path));
    bool is_folder = access(pair.items[0], X_OK) == 0;
    if (!is_folder && !strchr(chosen, '/'))
        path = ug_program_find(arena, chosen);
    if (!path || is_stand_in(path) || access(path, X_OK) != 0)
        return chosen;
    return is_folder ? make_stand_ins(arena, pair, err) : make_stand_in(arena, path, err);
}

struct host_choice {
    struct ug_arena *arena;
    struct ug_error *err;
    int count; /* of the -ccbin options so far */
    bool has_failed;
};

static const char *replace_choice(struct host_choice *choice, const char *chosen)
{
    const char *stand_in = stand_in_for_choice(choice->arena, chosen, choice->err);
    choice->count++;
    choice->has_failed |= !stand_in;
    return stand_in ? stand_in : chosen;
}

/* An options file that has a -ccbin gives way to its words. */
static struct ug_strings replace_choices(struct host_choice *choice, struct ug_strings words,
                                         bool reads_files)
{
    struct ug_arena *arena = choice->arena;
    struct ug_strings changed = {0};
    for (size_t k = 0; k < words.count; k++) {
        const char *word = words.items[k], *equals = strchr(word, '=');
        const char *name = ug_strndup(arena, word, strcspn(word, "="));
        const char *value = equals ? equals + 1 : k + 1 < words.count ? words.items[k + 1] : NULL;
        struct ug_strings inner = {0};
        int before = choice->count;
        if (value && ug_listed(name, CCBIN))
            UG_ADD(arena, &inner, name, replace_choice(choice, value));
        else if (value && reads_files && ug_listed(name, "-optf --options-file"))
            inner = replace_choices(choice, ug_file_words(arena, ".", value), false);
        if (choice->count == before) {
            UG_ADD(arena, &changed, word);
            continue;
        }
        ug_strings_join(arena, &changed, inner);
        k += !equals;
    }
    return changed;
}

static void replace_in_variable(struct host_choice *choice, const char *name)
{
    struct ug_arena *arena = choice->arena;
    int before = choice->count;
    const char *value = getenv(name);
    struct ug_strings words =
        replace_choices(choice, ug_shell_words(arena, value ? value : ""), true);
    UG_EACH (word, words)
        if (strchr(*word, ' '))
            *word = ug_format(arena, "\"%s\"", *word);
    if (choice->count > before)
        setenv(name, UG_JOINED(arena, words, " "), 1);
}

/* nvcc looks in its own folder before it looks on PATH. */
static const char *stand_in_for_default(struct ug_arena *arena, const char *nvcc,
                                        struct ug_error *err)
{
    const char *chosen = getenv("NVCC_CCBIN");
    const char *beside = ug_folder_of(arena, ug_resolved_path(arena, nvcc));
    if (chosen && *chosen)
        return stand_in_for_choice(arena, chosen, err);
    if (access(ug_format(arena, "%s/gcc", beside), X_OK) == 0)
        return stand_in_for_choice(arena, beside, err);
    struct ug_strings pair = {0};
    ug_leave_stand_ins(arena);
    UG_ADD(arena, &pair, ug_program_find(arena, "gcc"), ug_program_find(arena, "g++"));
    return make_stand_ins(arena, pair, err);
}

bool ug_stand_in_for_host(struct ug_arena *arena, struct ug_strings *command, struct ug_error *err)
{
    struct host_choice choice = {arena, err};
    *command = replace_choices(&choice, *command, true);
    replace_in_variable(&choice, "NVCC_PREPEND_FLAGS");
    replace_in_variable(&choice, "NVCC_APPEND_FLAGS");
    if (choice.count || command->count == 1)
        return !choice.has_failed;
    const char *host = stand_in_for_default(arena, command->items[0], err);
    struct ug_strings chosen = {0};
    UG_ADD(arena, &chosen, command->items[0], "-ccbin", host);
    ug_strings_join(arena, &chosen, (struct ug_strings){command->items + 1, command->count - 1});
    if (host)
        *command = chosen;
    return host;
}
