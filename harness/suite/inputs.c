#include "harness/suite/inputs.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"

enum { MAX_SOURCE_BYTES = 256 << 20 };

struct source_search {
    struct ug_arena *arena;
    struct ug_strings files, folders;
};

static const char *path_from(struct ug_arena *arena, const char *folder, const char *name)
{
    return name[0] == '/' ? name : ug_format(arena, "%s/%s", folder, name);
}

static void add_source(struct source_search *search, const char *folder, const char *name)
{
    char path[PATH_MAX];
    struct stat info;
    if (realpath(path_from(search->arena, folder, name), path) && stat(path, &info) == 0 &&
        S_ISREG(info.st_mode) && !ug_strings_have(search->files, path))
        UG_PUSH(search->arena, search->files, ug_strdup(search->arena, path));
}

static void add_includes(struct source_search *search, const char *folder, const char *text)
{
    for (const char *at = text; at && (at = strstr(at, "include"));) {
        at += strlen("include");
        at += strspn(at, " \t(");
        if (*at != '"' && *at != '<')
            continue;
        const char *name = ug_strndup(search->arena, at + 1, strcspn(at + 1, "\">\n"));
        add_source(search, folder, name);
        UG_EACH (other, search->folders)
            add_source(search, *other, name);
    }
}

/* Any part of a flag may name a folder or a file. */
static void add_code(struct source_search *search, const struct ug_code *code)
{
    UG_EACH (file, code->files)
        add_source(search, code->root, *file);
    UG_EACH (flag, code->flags)
        for (char *rest = ug_strdup(search->arena, *flag), *name; (name = strsep(&rest, ",=\""));) {
            name += ug_starts_with(name, "-I") ? 2 : 0;
            add_source(search, code->root, name);
            UG_PUSH(search->arena, search->folders, path_from(search->arena, code->root, name));
        }
}

struct ug_strings ug_sources_of(struct ug_arena *arena, const struct ug_case_file *file,
                                const struct ug_case *outline)
{
    struct source_search search = {arena};
    for (int side = 0; side < UG_SIDE_COUNT; side++)
        add_code(&search, &outline->code[side]);
    add_includes(&search, outline->root, file->text);
    for (size_t k = 0; k < search.files.count; k++) {
        struct ug_arena scratch = {0};
        struct ug_error ignored;
        const char *path = search.files.items[k];
        add_includes(&search, ug_folder_of(arena, path),
                     ug_file_read(&scratch, path, MAX_SOURCE_BYTES, NULL, &ignored));
        ug_arena_free(&scratch);
    }
    return search.files;
}

/* Equal for two paths to one file, whether it exists or not. NULL for anything but a file. */
static const char *identity_of(struct ug_arena *arena, const char *path)
{
    struct stat info;
    path = ug_canonical_path(arena, path);
    if (stat(path, &info) != 0)
        return path;
    return S_ISREG(info.st_mode) ? ug_format(arena, "%lu:%lu", info.st_dev, info.st_ino) : NULL;
}

bool ug_is_same_file(const char *a, const char *b)
{
    struct ug_arena scratch = {0};
    const char *first = identity_of(&scratch, a), *second = identity_of(&scratch, b);
    bool same = first && second && !strcmp(first, second);
    ug_arena_free(&scratch);
    return same;
}

/* By its name as well, since an editor that saves a file makes a new one. */
void ug_claim_input(struct ug_claims *claims, const char *path, const char *role)
{
    struct ug_arena *arena = claims->arena;
    const char *keys[] = {identity_of(arena, path), ug_canonical_path(arena, path)};
    UG_PUSH(arena, claims->roles, ug_format(arena, "%s %s", role, path));
    for (size_t k = 0; keys[0] && k < UG_COUNT(keys); k++)
        *ug_dictionary_at(arena, &claims->files, keys[k], strlen(keys[k])) =
            (uint32_t)claims->roles.count;
}

/* A case that does not load cannot say what it reads, so any word of it may name a file. */
static void claim_words(struct ug_claims *claims, const char *root, const char *text)
{
    struct stat info;
    for (char *rest = ug_strdup(claims->arena, text), *word;
         (word = strsep(&rest, " \t\n,:[]{}\"'"));) {
        const char *path = *word ? path_from(claims->arena, root, word) : "";
        if (stat(path, &info) == 0)
            ug_claim_input(claims, path, "the case's file");
    }
}

void ug_claim_cases(struct ug_claims *claims, const struct ug_tasks *tasks)
{
    UG_EACH (task, *tasks) {
        if (!task->file || task->choice.variant)
            continue;
        const struct ug_case *outline = ug_task_outline(claims->arena, task);
        struct ug_strings sources = ug_sources_of(claims->arena, task->file, outline);
        if (!outline->is_whole)
            claim_words(claims, outline->root, task->file->text);
        UG_EACH (source, sources)
            ug_claim_input(claims, *source, "the source");
        UG_EACH (data, outline->data_files)
            ug_claim_input(claims, *data, "the data file");
        ug_claim_input(claims, task->file->path, "the case");
    }
}

/* For what no claim covers: a header that a macro names, or the sources of a stored result. */
static bool is_code(const char *path)
{
    const char *name = basename(path), *dot = strrchr(name, '.');
    struct stat info;
    return stat(path, &info) == 0 &&
           (ug_names_a_case(name) ||
            (dot && ug_listed(dot + 1, "c cc cpp cxx cu cuh h hh hpp hxx inc inl")));
}

bool ug_may_replace(const struct ug_claims *claims, const char *path, struct ug_error *err)
{
    struct ug_arena scratch = {0};
    const char *keys[] = {identity_of(&scratch, path), ug_canonical_path(&scratch, path)};
    const char *role = keys[0] && is_code(keys[1]) ? "a file of code" : NULL;
    for (size_t k = 0; keys[0] && k < UG_COUNT(keys); k++) {
        uint32_t number = ug_dictionary_get(&claims->files, keys[k], strlen(keys[k]));
        role = number ? claims->roles.items[number - 1] : role;
    }
    ug_arena_free(&scratch);
    return !role || ug_fail(err, UG_CAUSE_CASE, (struct ug_place){path},
                            "writing here would overwrite %s; name another file", role);
}

bool ug_claim_output(struct ug_claims *claims, const char *path, const char *role,
                     struct ug_error *err)
{
    if (!ug_may_replace(claims, path, err))
        return false;
    ug_claim_input(claims, path, role);
    return true;
}

bool ug_claim_dumps(struct ug_claims *claims, struct ug_task *task, struct ug_error *err)
{
    static const char *const kinds[] = {"gpu", "cpu", "double", "reference"};
    if (!task->options.dump_folder || !task->file)
        return true;
    const struct ug_case *outline = ug_task_outline(claims->arena, task);
    UG_EACH (check, outline->checks)
        for (size_t k = 0; k < UG_COUNT(kinds); k++) {
            const char *path = ug_format(claims->arena, "%s/%s.%s.npy", task->options.dump_folder,
                                         check->name, kinds[k]);
            if (!ug_claim_output(claims, path, "the dump", err))
                return false;
        }
    return true;
}
