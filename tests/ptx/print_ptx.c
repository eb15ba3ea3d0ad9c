/* tests/ptx/print_ptx.c: a developer's tool that prints a decoded program after a pass. */
#include "base/file.h"
#include "tests/ptx/text.h"
#include "tests/side.h"

enum { MAX_PTX_BYTES = 1 << 30 };

static int usage(void)
{
    fputs("usage: print-ptx PASS FILE.ptx|CASE [shipping]\n"
          "passes, in order:",
          stderr);
    for (const struct ug_pass_info *pass = ug_passes; pass->name; pass++)
        fprintf(stderr, " %s", pass->name);
    fputc('\n', stderr);
    return 2;
}

static bool find_units(struct side *port, const char *path, struct ug_units *units,
                       struct ug_error *err)
{
    const char *suffix = strrchr(path, '.');
    if (!suffix || strcmp(suffix, ".ptx") != 0)
        return open_side(port, path, UG_PORT, err) && units_of_side(port, units, err);
    const char *ptx = ug_file_read(&port->loaded.arena, path, MAX_PTX_BYTES, NULL, err);
    if (ptx)
        *units = unit_of_text(&port->loaded.arena, ptx, true);
    return ptx;
}

int main(int argc, char **argv)
{
    if (argc < 3 || argc > 4)
        return usage();
    const struct ug_pass_info *pass = ug_passes;
    while (pass->name && strcmp(pass->name, argv[1]) != 0)
        pass++;
    const char *path = argv[2];
    bool ships = argc > 3;
    if (!pass->name || (ships && strcmp(argv[3], "shipping") != 0))
        return usage();

    struct side port = {0};
    struct ug_units units = {0};
    struct ug_error err = {0};
    bool done = find_units(&port, path, &units, &err);
    UG_EACH (unit, units)
        unit->shipping.ptx = ships ? unit->shipping.ptx : "";
    struct ug_pass_options passes = {.print_after = pass->name, .listing = stdout};
    done = done && ug_program_of_units(&port.loaded.arena, units, passes, &err);
    if (!done)
        fprintf(stderr, "%s:%d: %s\n", err.file[0] ? err.file : path, err.line, err.message);
    close_side(&port);
    return !done;
}
