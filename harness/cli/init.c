#include <unistd.h>

#include "base/file.h"
#include "harness/case/flags.h"
#include "harness/case/npy.h"
#include "harness/cli/console.h"
#include "harness/cli/options.h"
#include "harness/init/draft.h"
#include "harness/init/record.h"

enum { DEFAULT_TIMEOUT = 120 };

/* The way from the case's folder back to the current one, where the given paths start. */
static const char *way_back(struct ug_arena *arena, const char *output, const char *current)
{
    struct ug_writer way = {arena};
    while (ug_starts_with(output, "./"))
        output += 2;
    if (*output == '/' || strstr(output, "./") || strstr(output, "//"))
        return current;
    for (; (output = strchr(output, '/')); output++)
        ug_put(&way, way.length ? "/.." : "..");
    return way.text;
}

static bool read_request(struct ug_options *options, const char *output,
                         struct ug_draft_request *request, struct ug_error *err)
{
    struct ug_arena *arena = &options->arena;
    const char *current = ug_canonical_path(arena, ".");
    const char **words = options->operands.items;
    /* "init -- port.cu" has no arguments. */
    size_t sources = options->first_argument ? options->first_argument : options->operands.count;
    struct ug_toolchain *tools = UG_NEW(arena, struct ug_toolchain, 1);
    *request = (struct ug_draft_request){
        .root = way_back(arena, output, current),
        .folder = ug_strndup(arena, output, (size_t)(basename(output) - output)),
        .port = {words, 1},
        .original = {words + 1, sources - 1},
        .flags = options->flags.count ? UG_JOINED(arena, options->flags, " ") : NULL,
        .kernel = options->kernel,
        .function = options->function,
        .tools = tools,
        .code = {current, .shares_flags = true},
        .arguments = {words + sources, options->operands.count - sources},
        .timeout = options->timeout ? options->timeout : DEFAULT_TIMEOUT,
        .jobs = options->jobs,
        .cancel = ug_catch_interrupts(),
    };
    UG_EACH (text, options->flags)
        if (!ug_add_flags(arena, &request->code, *text, true, &(struct ug_job){0}, err))
            return false;
    return ug_toolchain_find(arena, tools, err) &&
           ug_read_sides(arena, request, (struct ug_strings){0}, err) &&
           ug_has_candidates(arena, request, err);
}

static bool make_draft(struct ug_options *options, const char *output, struct ug_draft *draft,
                       struct ug_error *err)
{
    struct ug_arena *arena = &options->arena;
    struct ug_draft_request request;
    if (!read_request(options, output, &request, err))
        return false;
    if (ug_record_case(arena, &request, draft, err))
        return true;
    const char *place =
        err->line ? ug_format(arena, "%s:%d: ", basename(err->file), err->line) : "";
    UG_ADD(arena, &draft->remarks,
           ug_format(arena, "No launch was recorded: %s%s.", place, err->message));
    return ug_draft_case(arena, &request, draft, err);
}

static bool is_free(struct ug_arena *arena, const char *path, struct ug_error *err)
{
    return access(ug_canonical_path(arena, path), F_OK) != 0 ||
           ug_fail(err, UG_CAUSE_CASE, UG_NOWHERE,
                   "%s exists; remove it, or name another file with --output", path);
}

/* All of the files or none, and the case last. `output` is NULL for the data alone. */
static bool write_files(struct ug_arena *arena, const char *output, const struct ug_draft *draft,
                        struct ug_error *err)
{
    if (output && strrchr(output, '/') > output &&
        !ug_make_folders(ug_folder_of(arena, output), err))
        return false;
    const struct ug_data_file *files = draft->files.items;
    size_t written = 0;
    while (written < draft->files.count && is_free(arena, files[written].path, err) &&
           ug_npy_write(files[written].path, &files[written].array, NULL, 0, err))
        written++;
    if (written == draft->files.count &&
        (!output ||
         (is_free(arena, output, err) && ug_file_write(output, ug_write_text, draft->text, err))))
        return true;
    while (written)
        unlink(files[--written].path);
    return false;
}

static void tell(FILE *out, const char *output, const struct ug_draft *draft)
{
    size_t files = draft->files.count;
    UG_EACH (remark, draft->remarks)
        fprintf(out, "%s\n", *remark);
    UG_EACH (file, draft->files)
        fprintf(out, "%s%s%s", file == draft->files.items ? "Wrote " : "", file->path,
                --files ? ", " : ".\n");
    if (output && draft->guesses)
        fprintf(out, "Wrote %s. Settle the %s under `confirm`, then run: ulpgate check %s\n",
                output, draft->guesses > 1 ? "guesses" : "guess", output);
    else if (output)
        fprintf(out, "Wrote %s. Run: ulpgate check %s\n", output, output);
}

static int init(struct ug_options *options)
{
    const char *output = options->output ? options->output : "case.yaml";
    const char *file = strcmp(output, "-") != 0 ? output : NULL;
    struct ug_draft draft = {0};
    struct ug_error err;
    bool is_made = (!file || is_free(&options->arena, file, &err)) &&
                   make_draft(options, output, &draft, &err);
    if (ug_interrupted())
        return UG_ERROR;
    if (!is_made || !write_files(&options->arena, file, &draft, &err))
        return ug_complain_of(&err);
    if (!file)
        fputs(draft.text, stdout);
    tell(file ? stdout : stderr, file, &draft);
    return 0;
}

const struct ug_command ug_init_command = {
    "init",
    "write a first case file from one run of a program",
    "[OPTION...] PORT.cu [ORIGINAL...] [-- ARGUMENT...]",
    "Runs the program once, emulated, and writes a case that repeats one launch with its real\n"
    "sizes and data, beside the call of the function that it was ported from. Sources that cannot\n"
    "be run get a draft from their signatures. What is only a guess is listed under `confirm`,\n"
    "and the case does not run until you have settled and deleted each.",
    1,
    SIZE_MAX,
    UG_FOR_INIT,
    init};
