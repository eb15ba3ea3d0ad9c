#include "harness/cli/witnesses.h"

#include <ctype.h>
#include <sys/stat.h>

#include "base/file.h"
#include "gpu/cache.h"
#include "harness/cli/console.h"
#include "reports/escape.h"

bool ug_begin_replay(struct ug_options *options)
{
    struct ug_arena *arena = &options->arena;
    struct ug_error err;
    if (options->witness && !options->model.options.search) {
        struct ug_witness *witness = UG_NEW(arena, struct ug_witness, 1);
        if (!ug_witness_read(arena, options->witness, witness, &err))
            return !ug_complain_of(&err);
        if (!options->operands.count && witness->case_path)
            UG_ADD(arena, &options->operands, witness->case_path);
        ug_claim_input(&options->claims, options->witness, "the witness");
        options->model.choice = ug_witness_choice(arena, witness, options->model.choice);
        options->model.witness = witness;
    }
    return options->operands.count || !ug_complain("usage: ulpgate check CASE... [OPTION...]");
}

static bool is_folder(const char *path)
{
    struct stat info;
    return ug_ends_with(path, "/") || (stat(path, &info) == 0 && S_ISDIR(info.st_mode));
}

/* A case that does not load is the check's to report. */
static bool fits(const struct ug_task *task)
{
    struct ug_case loaded = {0};
    struct ug_error err;
    bool is_fit = !task->file || !task->choice.steering ||
                  !ug_case_evaluate(&loaded, task->file, &task->choice, &err) ||
                  ug_witness_fits(task->witness, &loaded, &err);
    ug_arena_free(&loaded.arena);
    return is_fit || !ug_complain_of(&err);
}

bool ug_witness_suits(struct ug_options *options, const struct ug_tasks *tasks)
{
    struct ug_error err;
    if (options->model.witness) {
        UG_EACH (task, *tasks)
            if (task->path != tasks->items->path)
                return !ug_complain("%s is the input of one case, and here are several",
                                    options->witness);
        return !tasks->count || fits(tasks->items);
    }
    if (!options->witness || is_folder(options->witness))
        return true;
    if (tasks->count > 1)
        return !ug_complain("--witness %s: several cases need a folder, as in %s/",
                            options->witness, options->witness);
    return ug_claim_output(&options->claims, options->witness, "the witness", &err) ||
           !ug_complain_of(&err);
}

/* So that a witness and its case can move together. */
static const char *way_from(struct ug_arena *arena, const char *folder, const char *path)
{
    struct ug_writer way = {arena};
    folder = ug_canonical_path(arena, folder);
    while (strlen(folder) > 1 && !ug_starts_with(path, ug_format(arena, "%s/", folder))) {
        ug_put(&way, "../");
        folder = ug_folder_of(arena, folder);
    }
    if (strlen(folder) <= 1)
        return path;
    ug_put(&way, path + strlen(folder) + 1);
    return ug_written(&way);
}

/* By its contents, so that it never takes another's place. */
static const char *file_name(struct ug_arena *arena, const struct ug_result *result,
                             const char *text)
{
    char *name = ug_format(arena, "%.100s-%.6s.witness.yaml", result->name,
                           ug_digest(arena, text, strlen(text)));
    for (char *letter = name; *letter; letter++)
        if (!(*letter & 0x80) && !isalnum(*letter) && (letter == name || !strchr(".-", *letter)))
            *letter = '_';
    return name;
}

static bool save(struct ug_options *options, const struct ug_task *task, struct ug_result *result,
                 struct ug_told_witness *witness, struct ug_error *err)
{
    struct ug_arena *arena = &result->arena;
    const char *given = options->witness ? options->witness : "./";
    const char *folder = is_folder(given)     ? given
                         : strchr(given, '/') ? ug_format(arena, "%s/", ug_folder_of(arena, given))
                                              : "./";
    const char *text = ug_format(
        arena, "%s%s",
        ug_witness_heading(arena, witness->words, way_from(arena, folder, task->file->path)),
        witness->text);
    const char *path =
        folder != given && witness == result->search.witnesses.items
            ? given
            : ug_format(arena, "%s%s%s", strcmp(folder, "./") ? folder : "",
                        ug_ends_with(folder, "/") ? "" : "/", file_name(arena, result, text));
    witness->file = ug_make_folders(folder, err) && ug_file_write(path, ug_write_text, text, err)
                        ? ug_strdup(arena, path)
                        : NULL;
    return witness->file;
}

/* The finding that has this witness's words, or else the first. */
static struct ug_finding *finding_of(struct ug_result *result,
                                     const struct ug_told_witness *witness)
{
    struct ug_findings *list = witness->output ? &result->warnings : &result->findings;
    UG_EACH (finding, *list)
        if (!witness->output || (finding->cause == UG_CAUSE_ROUNDING && finding->buffer &&
                                 strcmp(finding->buffer, witness->output) == 0))
            return finding;
    return NULL;
}

void ug_save_witnesses(struct ug_options *options, const struct ug_task *task,
                       struct ug_result *result)
{
    struct ug_arena *arena = &result->arena;
    struct ug_error err;
    UG_EACH (witness, result->search.witnesses) {
        if (!save(options, task, result, witness, &err)) {
            ug_finding_add(arena, &result->warnings, UG_CAUSE_MACHINE, UG_NOWHERE,
                           "the witness is not saved: %s: %s", err.file, err.message);
            continue;
        }
        struct ug_finding *finding = finding_of(result, witness);
        if (finding)
            ug_finding_note(arena, finding, "replay", UG_NOWHERE, "ulpgate check --witness %s",
                            ug_escape(arena, UG_AS_SHELL, witness->file));
    }
}
