#include "harness/cli/journal.h"

#include <dirent.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "harness/cli/pool.h"

enum { MAX_FILE_BYTES = 256 << 20 };

struct fingerprint {
    uint64_t hash; /* FNV-1a */
    struct ug_arena arena;
    struct ug_words sources, include_folders;
};

static void mix(struct fingerprint *print, const char *text)
{
    do
        print->hash = (print->hash ^ (unsigned char)*text) * 0x100000001b3;
    while (*text++);
}

/* By size and time, for files that may be large. */
static void mix_status(struct fingerprint *print, const char *path)
{
    struct stat info = {0};
    stat(path, &info);
    mix(print, ug_format(&print->arena, "%jd %jd %ld", (intmax_t)info.st_size,
                         (intmax_t)info.st_mtim.tv_sec, info.st_mtim.tv_nsec));
}

static void add_source(struct fingerprint *print, const char *folder, const char *name)
{
    char path[PATH_MAX];
    if (!realpath(name[0] == '/' ? name : ug_format(&print->arena, "%s/%s", folder, name), path))
        return;
    UG_EACH (known, print->sources)
        if (!strcmp(*known, path))
            return;
    UG_PUSH(&print->arena, print->sources, ug_strdup(&print->arena, path));
}

/* Follows every #include, whatever the conditions around it: too many files do no harm. */
static void mix_source(struct fingerprint *print, const char *path)
{
    struct ug_error err;
    const char *text = ug_file_read(&print->arena, path, MAX_FILE_BYTES, NULL, &err);
    const char *folder = dirname(ug_strdup(&print->arena, path));
    mix(print, text ? text : "");
    for (const char *at = text; at && (at = strstr(at, "include"));) {
        at += strlen("include");
        at += strspn(at, " \t");
        if (*at != '"' && *at != '<')
            continue;
        const char *name = ug_strndup(&print->arena, at + 1, strcspn(at + 1, "\">\n"));
        add_source(print, folder, name);
        UG_EACH (other, print->include_folders)
            add_source(print, *other, name);
    }
}

/* Any flag may name a folder or a file, alone or after -I. */
static void add_code(struct fingerprint *print, const struct ug_code *code)
{
    UG_EACH (file, code->files)
        add_source(print, code->root, *file);
    UG_EACH (flag, code->flags) {
        const char *name = *flag + (strncmp(*flag, "-I", 2) ? 0 : 2);
        add_source(print, code->root, name);
        UG_PUSH(&print->arena, print->include_folders,
                name[0] == '/' ? name : ug_format(&print->arena, "%s/%s", code->root, name));
    }
}

static const char *entry_for(const struct ug_journal *journal, const struct ug_task *task)
{
    struct fingerprint print = {0xcbf29ce484222325};
    struct ug_case_choice choice = task->choice;
    choice.skip_data = true;
    struct ug_case loaded;
    struct ug_error err;
    ug_case_load(&loaded, task->path, &choice, &err);
    add_source(&print, "", loaded.path);
    for (int side = 0; side < UG_SIDE_COUNT; side++)
        add_code(&print, &loaded.code[side]);
    for (size_t k = 0; k < print.sources.count; k++)
        mix_source(&print, print.sources.items[k]);
    UG_EACH (file, loaded.data_files)
        mix_status(&print, *file);
    ug_arena_free(&loaded.arena);
    ug_arena_free(&print.arena);
    return ug_format(journal->arena, "%s/%td-%016" PRIx64 ".json", journal->folder,
                     task - journal->tasks->items, print.hash);
}

static uint64_t hash_of_run(const struct ug_options *options, const struct ug_tasks *tasks,
                            const struct ug_toolchain *tools)
{
    struct fingerprint print = {0xcbf29ce484222325};
    const struct ug_task *model = &options->model;
    mix_status(&print, "/proc/self/exe");
    mix(&print, ug_format(&print.arena, "%s %d %d %d %d %" PRIu64 " %s", tools->version,
                          model->options.device, model->options.repeat, model->options.load,
                          model->choice.has_seed, model->choice.seed,
                          model->options.dump_folder ? model->options.dump_folder : ""));
    mix(&print, ug_format(&print.arena, "%d", options->names_gpu ? model->options.gpu_index : -1));
    UG_EACH (setting, options->settings)
        mix(&print, *setting);
    UG_EACH (task, *tasks)
        mix(&print,
            ug_format(&print.arena, "%s %zu", task->file ? task->file : "", task->choice.variant));
    ug_arena_free(&print.arena);
    return print.hash;
}

void ug_journal_open(struct ug_journal *journal, struct ug_options *options,
                     const struct ug_tasks *tasks)
{
    *journal = (struct ug_journal){&options->arena, .tasks = tasks};
    struct ug_toolchain tools;
    struct ug_error err;
    if (tasks->count < 2 || !ug_toolchain_find(journal->arena, &tools, &err))
        return;
    journal->folder = ug_format(journal->arena, "%s/runs/%016" PRIx64, tools.cache,
                                hash_of_run(options, tasks, &tools));
    if (!options->resume)
        ug_journal_discard(journal);
    if (!ug_make_folders(journal->folder, &err))
        journal->folder = NULL;
    journal->entries = UG_NEW(journal->arena, const char *, tasks->count);
    for (size_t k = 0; journal->folder && k < tasks->count; k++)
        journal->entries[k] = entry_for(journal, &tasks->items[k]);
}

static void write_text(FILE *out, const void *text)
{
    fputs(text, out);
}

void ug_journal_add(const struct ug_journal *journal, const struct ug_task *task,
                    const struct ug_result *result)
{
    struct ug_arena scratch = {0};
    struct ug_error err;
    /* An error may be the doing of whatever is killing the run. */
    if (journal->folder && result->verdict != UG_ERROR)
        ug_file_write(journal->entries[task - journal->tasks->items], write_text,
                      ug_result_pack(&scratch, result), &err);
    ug_arena_free(&scratch);
}

bool ug_journal_find(const struct ug_journal *journal, const struct ug_task *task,
                     struct ug_result *result)
{
    if (!journal->folder)
        return false;
    struct ug_arena scratch = {0};
    struct ug_error err;
    size_t size = 0;
    const char *text = ug_file_read(&scratch, journal->entries[task - journal->tasks->items],
                                    MAX_FILE_BYTES, &size, &err);
    bool found = text && ug_result_unpack(text, size, result);
    ug_arena_free(&scratch);
    return found;
}

void ug_journal_discard(const struct ug_journal *journal)
{
    DIR *folder = journal->folder ? opendir(journal->folder) : NULL;
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    rmdir(journal->folder);
}
