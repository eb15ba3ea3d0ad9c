/* tests/ptx/print_ptx.c: a developer's tool that prints a decoded program after a pass. */
#include "base/file.h"
#include "reference/ptx/load.h"
#include "tests/ptx/side.h"

enum { MAX_PTX_BYTES = 1 << 30 };

static int usage(void)
{
    fputs("usage: print-ptx PASS FILE.ptx [shipping]\n"
          "       print-ptx PASS CASE port|original|shipping\n"
          "passes, in order:",
          stderr);
    for (const struct ug_pass_info *pass = ug_passes; pass->name; pass++)
        fprintf(stderr, " %s", pass->name);
    fputc('\n', stderr);
    return 2;
}

int main(int argc, char **argv)
{
    if (argc < 3 || argc > 4)
        return usage();
    const struct ug_pass_info *pass = ug_passes;
    while (pass->name && strcmp(pass->name, argv[1]) != 0)
        pass++;
    const char *path = argv[2], *suffix = strrchr(path, '.'), *side = argc > 3 ? argv[3] : "port";
    bool plain = suffix && strcmp(suffix, ".ptx") == 0, ships = strcmp(side, "shipping") == 0;
    bool is_original = !plain && strcmp(side, "original") == 0;
    if (!pass->name || !(ships || is_original || strcmp(side, "port") == 0))
        return usage();

    struct ug_case loaded = {0};
    struct ug_lifted analysis = {0}, shipping = {0};
    struct ug_error err = {0};
    if (plain)
        analysis.ptx = shipping.ptx = ug_file_read(&loaded.arena, path, MAX_PTX_BYTES, NULL, &err);
    bool done = plain ? analysis.ptx != NULL
                      : lift_side(&loaded, path, is_original ? UG_ORIGINAL : UG_PORT, &analysis,
                                  ships ? &shipping : NULL, &err);
    struct ug_load_options options = {plain, {.print_after = pass->name, .listing = stdout}};
    done = done &&
           ug_program_load_with(&loaded.arena, &analysis, ships ? &shipping : NULL, options, &err);
    if (!done)
        fprintf(stderr, "%s:%d: %s\n", err.file[0] ? err.file : path, err.line, err.message);
    ug_arena_free(&loaded.arena);
    return !done;
}
