#include "harness/cli/journal.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

#include "base/file.h"
#include "gpu/cache.h"
#include "harness/cli/pool.h"

enum { MAX_FILE_BYTES = 256 << 20 };

struct fingerprint {
    struct ug_arena arena;
    struct ug_strings sources, include_folders, parts;
};

static void add_source(struct fingerprint *print, const char *folder, const char *name)
{
    char path[PATH_MAX];
    if (!realpath(name[0] == '/' ? name : ug_format(&print->arena, "%s/%s", folder, name), path))
        return;
    if (!ug_strings_have(print->sources, path))
        UG_PUSH(&print->arena, print->sources, ug_strdup(&print->arena, path));
}

/* Follows every #include, whatever the conditions around it: too many files do no harm. */
static void add_text(struct fingerprint *print, const char *folder, const char *text)
{
    UG_ADD(&print->arena, &print->parts, text ? text : "");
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

static const char *entry_for(const struct ug_journal *journal, struct ug_task *task)
{
    struct fingerprint print = {0};
    struct ug_arena *arena = &print.arena;
    struct ug_error ignored;
    if (!task->problem) {
        const struct ug_case *outline = ug_task_outline(journal->arena, task);
        for (int side = 0; side < UG_SIDE_COUNT; side++)
            add_code(&print, &outline->code[side]);
        add_text(&print, task->file->folder, task->file->text);
        UG_EACH (file, outline->data_files)
            UG_ADD(arena, &print.parts, ug_file_stamp(arena, *file));
    }
    for (size_t k = 0; k < print.sources.count; k++) {
        const char *path = print.sources.items[k];
        add_text(&print, ug_folder_of(arena, path),
                 ug_file_read(arena, path, MAX_FILE_BYTES, NULL, &ignored));
    }
    const char *entry =
        ug_format(journal->arena, "%s/%td-%s.json", journal->folder, task - journal->tasks->items,
                  ug_strings_digest(arena, print.parts));
    ug_arena_free(arena);
    return entry;
}

static const char *digest_of_run(struct ug_options *options, const struct ug_tasks *tasks,
                                 const struct ug_toolchain *tools)
{
    struct ug_arena *arena = &options->arena;
    const struct ug_task *model = &options->model;
    struct ug_strings parts = {0};
    UG_ADD(arena, &parts, ug_file_stamp(arena, "/proc/self/exe"), tools->version,
           model->options.dump_folder ? model->options.dump_folder : "",
           ug_format(arena, "%d %d %d %d %d %" PRIu64, model->options.device,
                     options->names_gpu ? model->options.gpu_index : -1, model->options.repeat,
                     model->options.load, model->choice.has_seed, model->choice.seed));
    ug_strings_join(arena, &parts, options->settings);
    UG_EACH (task, *tasks)
        UG_ADD(
            arena, &parts,
            ug_format(arena, "%s %zu", task->file ? task->file->path : "", task->choice.variant));
    return ug_strings_digest(arena, parts);
}

void ug_journal_open(struct ug_journal *journal, struct ug_options *options,
                     const struct ug_tasks *tasks)
{
    *journal = (struct ug_journal){&options->arena, .tasks = tasks};
    struct ug_toolchain tools;
    struct ug_error err;
    if (tasks->count < 2 || !ug_toolchain_find(journal->arena, &tools, &err))
        return;
    journal->folder =
        ug_format(journal->arena, "%s/runs/%s", tools.cache, digest_of_run(options, tasks, &tools));
    if (!options->resume)
        ug_journal_discard(journal);
    if (!ug_make_folders(journal->folder, &err))
        journal->folder = NULL;
    journal->entries = UG_NEW(journal->arena, const char *, tasks->count);
    for (size_t k = 0; journal->folder && k < tasks->count; k++)
        journal->entries[k] = entry_for(journal, &tasks->items[k]);
}

void ug_journal_add(const struct ug_journal *journal, const struct ug_task *task,
                    const struct ug_result *result)
{
    struct ug_arena scratch = {0};
    struct ug_error err;
    /* An error may be the doing of whatever is killing the run. */
    if (journal->folder && result->verdict != UG_ERROR)
        ug_file_write(journal->entries[task - journal->tasks->items], ug_write_text,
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
    if (journal->folder)
        ug_remove_tree(journal->folder);
}
