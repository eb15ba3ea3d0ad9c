#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <strings.h>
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
    /* A search has a check before it, and one after. */
    task.timeout = task.options.search ? 3 * first->timeout + task.options.search : first->timeout;
    task.title_width =
        strlen(task.name) + (first->variant_label ? strlen(first->variant_label) + 6 : 0);
    task.is_skipped = !is_selected(search->selection, first);
    if (is_listed(search->tasks, task.file->path))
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
    task.is_skipped = matches(&search->selection->skipped_names, task.name);
    UG_PUSH(search->arena, *search->tasks, task);
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool ug_names_a_case(const char *name)
{
    return !strcasecmp(name, "case.yaml") || !strcasecmp(name, "case.yml");
}

/* What an editor or a slip of the hand makes of the name. Other endings, such as .orig, are meant.
 */
static bool is_misnamed_case(const char *name)
{
    static const char *const slips[] = {"case.y*ml.txt", "case.y*ml.y*ml", "case.y*ml[ .]",
                                        " case.y*ml",    "case.yam",       "case.ymal"};
    for (size_t k = 0; k < UG_COUNT(slips); k++)
        if (fnmatch(slips[k], name, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

/* A case is named after its folder, so a folder holds one. */
static void add_case_file(const struct finder *search, const FTSENT *entry)
{
    size_t length = entry->fts_pathlen - entry->fts_namelen;
    const char *folder = ug_strndup(search->arena, entry->fts_path, length - (length > 1));
    if (entry->fts_parent->fts_number++)
        add_problem(search, entry->fts_path, "its folder has another case file; remove one");
    else
        add_case(search, strcmp(entry->fts_name, "case.yaml") ? entry->fts_path : folder);
}

static const char *obstacle_at(struct ug_arena *arena, const FTSENT *entry)
{
    struct stat info;
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
        return strerror(entry->fts_errno);
    if ((entry->fts_info == FTS_SLNONE || entry->fts_info == FTS_NS) &&
        stat(entry->fts_accpath, &info) != 0)
        return ug_format(arena, "a case may be meant here, but it cannot be reached: %s",
                         strerror(errno));
    return is_misnamed_case(entry->fts_name) ? "if this is a case, rename it case.yaml" : NULL;
}

/* Returns whether it met a case or a problem. */
static bool search_folder(const struct finder *search, char *folder)
{
    bool met = false;
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        const char *obstacle = obstacle_at(search->arena, entry);
        if (entry->fts_info == FTS_DP || (entry->fts_level > 0 && entry->fts_name[0] == '.')) {
            fts_set(walk, entry, FTS_SKIP);
        } else if (obstacle) {
            add_problem(search, entry->fts_path, obstacle);
            met = true;
        } else if (entry->fts_level > 0 && ug_names_a_case(entry->fts_name)) {
            add_case_file(search, entry);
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

static bool is_idle(struct ug_arena *arena, const struct ug_selection *one,
                    const struct ug_tasks *tasks)
{
    UG_EACH (task, *tasks)
        if (task->file && !task->choice.variant && is_selected(one, ug_task_outline(arena, task)))
            return false;
    return true;
}

struct ug_strings ug_idle_patterns(struct ug_arena *arena, const struct ug_selection *selection,
                                   const struct ug_tasks *tasks)
{
    struct ug_strings idle = {0};
    UG_EACH (name, selection->names)
        if (is_idle(arena, &(struct ug_selection){.names = {name, 1}}, tasks))
            UG_PUSH(arena, idle, ug_format(arena, "--name '%s'", *name));
    UG_EACH (tag, selection->tags)
        if (is_idle(arena, &(struct ug_selection){.tags = {tag, 1}}, tasks))
            UG_PUSH(arena, idle, ug_format(arena, "--tag '%s'", *tag));
    return idle;
}
