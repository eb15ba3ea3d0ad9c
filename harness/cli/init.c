#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "harness/cli/console.h"
#include "harness/cli/options.h"
#include "harness/init/draft.h"

static bool read_side(struct ug_arena *arena, const struct ug_toolchain *tools, struct ug_code code,
                      const char *path, struct ug_signatures *signatures, struct ug_error *err)
{
    UG_PUSH(arena, code.files, *path == '/' ? path : ug_format(arena, "%s/%s", code.root, path));
    return ug_read_signatures(arena, tools, &code, signatures, err);
}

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

static const char *draft(struct ug_options *options, const char *output, struct ug_error *err)
{
    struct ug_arena *arena = &options->arena;
    char current[4096] = ".";
    struct ug_code code = {getcwd(current, sizeof current) ? current : "."};
    struct ug_writer flags = {arena};
    UG_EACH (given, options->flags) {
        ug_putf(&flags, "%s%s", flags.length ? " " : "", *given);
        for (char *rest = ug_strdup(arena, *given), *flag; (flag = strsep(&rest, " "));)
            if (*flag)
                UG_PUSH(arena, code.flags, flag);
    }
    const char *const *paths = options->operands.items;
    struct ug_draft_request request = {way_back(arena, output, current),
                                       paths[0],
                                       options->operands.count > 1 ? paths[1] : NULL,
                                       flags.text,
                                       options->kernel,
                                       options->function};
    struct ug_toolchain tools;
    if (!ug_toolchain_find(arena, &tools, err) ||
        (request.original &&
         !read_side(arena, &tools, code, request.original, &request.functions, err)))
        return NULL;
    code.is_port = true;
    return read_side(arena, &tools, code, request.port, &request.kernels, err)
               ? ug_draft_case(arena, &request, err)
               : NULL;
}

static int init(struct ug_options *options)
{
    const char *output = options->output ? options->output : "case.yaml";
    bool to_file = strcmp(output, "-") != 0;
    if (to_file && access(ug_canonical_path(&options->arena, output), F_OK) == 0)
        return ug_complain("%s exists; remove it, or name another file with --output", output);
    struct ug_error err;
    const char *text = draft(options, output, &err);
    if (!text ||
        (to_file && strrchr(output, '/') > output &&
         !ug_make_folders(ug_folder_of(&options->arena, output), &err)) ||
        (to_file && !ug_file_write(output, ug_write_text, text, &err)))
        return ug_complain_of(&err);
    if (to_file)
        printf("Wrote %s. Set its sizes and fills, then run: ulpgate check %s\n", output, output);
    else
        fputs(text, stdout);
    return 0;
}

const struct ug_command ug_init_command = {
    "init",
    "write a first case file from a kernel and its original",
    "PORT.cu [ORIGINAL]",
    "Writes a commented case file from the signatures of a kernel and of the function that it\n"
    "was ported from. It then needs only sizes and fills.",
    1,
    2,
    UG_FOR_INIT,
    init};
