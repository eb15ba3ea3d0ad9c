#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <sys/stat.h>

#include "harness/suite/task.h"

struct finder {
    struct ug_arena *arena;
    const struct ug_task *model;
    const struct ug_selection *selection;
    struct ug_tasks *tasks;
};

static bool matches(const struct ug_strings *patterns, const char *word)
{
    UG_EACH (pattern, *patterns)
        if (!strcmp(*pattern, word) || fnmatch(*pattern, word, 0) == 0)
            return true;
    return false;
}

/* A case that does not load may have lost its tags, and must not slip out of the gate by that. */
static bool is_selected(const struct ug_selection *selection, const struct ug_case *listed)
{
    bool tagged = !selection->tags.count || (!listed->is_whole && !listed->tags.count);
    UG_EACH (tag, listed->tags) {
        if (matches(&selection->skipped_tags, *tag))
            return false;
        tagged |= matches(&selection->tags, *tag);
    }
    return tagged && !matches(&selection->skipped_names, listed->name) &&
           (!selection->names.count || matches(&selection->names, listed->name));
}

static bool is_listed(const struct ug_tasks *tasks, const char *file)
{
    UG_EACH (task, *tasks)
        if (task->file && !strcmp(task->file->path, file))
            return true;
    return false;
}

static void add_case(const struct finder *search, const char *path)
{
    struct ug_task task = *search->model;
    task.path = ug_strdup(search->arena, path);
    task.file = ug_case_open(search->arena, path);
    task.name = task.file->name;
    const struct ug_case *first = ug_task_outline(search->arena, &task);
    task.timeout = first->timeout;
    task.title_width =
        strlen(task.name) + (first->variant_label ? strlen(first->variant_label) + 6 : 0);
    if (!is_selected(search->selection, first) || is_listed(search->tasks, task.file->path))
        return;
    for (; task.choice.variant < first->variant_count; task.choice.variant++) {
        UG_PUSH(search->arena, *search->tasks, task);
        task.outline = NULL;
    }
}

static void add_problem(const struct finder *search, const char *path, const char *problem)
{
    struct ug_task task = *search->model;
    task.path = ug_strdup(search->arena, path);
    task.name = *basename(task.path) ? basename(task.path) : task.path;
    task.problem = ug_format(search->arena, "%s: %s", path, problem);
    task.title_width = strlen(task.name);
    UG_PUSH(search->arena, *search->tasks, task);
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Returns whether it met a case, selected or not, or a problem. */
static bool search_folder(const struct finder *search, char *folder)
{
    bool met = false;
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_D && entry->fts_level > 0 && entry->fts_name[0] == '.') {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR) {
            add_problem(search, entry->fts_path, strerror(entry->fts_errno));
            met = true;
        } else if (!strcmp(entry->fts_name, "case.yaml") && entry->fts_info != FTS_DP) {
            size_t length = entry->fts_pathlen - entry->fts_namelen;
            add_case(search, ug_strndup(search->arena, entry->fts_path, length - (length > 1)));
            met = true;
        }
    }
    if (walk)
        fts_close(walk);
    return met;
}

void ug_tasks_find(struct ug_arena *arena, const char *path, const struct ug_task *model,
                   const struct ug_selection *selection, struct ug_tasks *tasks)
{
    struct finder search = {arena, model, selection, tasks};
    struct stat info;
    if (stat(path, &info) != 0)
        add_problem(&search, path, strerror(errno));
    else if (!S_ISDIR(info.st_mode))
        add_case(&search, path);
    else if (!search_folder(&search, ug_strdup(arena, path)))
        add_problem(&search, path, "there is no case.yaml in this folder or under it");
}
