/* usage: outputs CASE gpu|shipping|analysis
 * Writes the bytes of the port's first output, from the GPU or from one build on the executor. */
#include <stdio.h>

#include "tests/side.h"

enum { SKIPPED = 77 };

static const struct ug_array *on_gpu(struct ug_arena *arena, const struct ug_build *build,
                                     const struct ug_device *device, struct ug_error *err)
{
    struct ug_native_run run;
    if (!ug_native_run(arena, build, &(struct ug_native_options){device, 1}, &run, err))
        return NULL;
    if (run.message)
        ug_error_set(err, UG_CAUSE_DEVICE, run.place, "%s", run.message);
    return run.message ? NULL : run.outputs;
}

static const struct ug_array *on_executor(struct side *port, bool ships, struct ug_error *err)
{
    struct ug_run run;
    if (!open_loaded_side(port, UG_PORT, err))
        return NULL;
    bool ran =
        run_side(port, (struct ug_run_options){.check = !ships, .shipping = ships}, &run, err);
    ug_arena_adopt(&port->loaded.arena, &run.arena);
    if (ran && run.findings.count)
        ug_error_set(err, run.findings.items->cause, run.findings.items->place, "%s",
                     run.findings.items->message);
    return ran && !run.findings.count ? run.outputs : NULL;
}

static const struct ug_array *output_of(struct side *port, const char *path, const char *where,
                                        struct ug_error *err)
{
    struct ug_case *loaded = &port->loaded;
    struct ug_toolchain tools;
    struct ug_device device;
    struct ug_build build = {&tools, &loaded->code[UG_PORT], &loaded->jobs[UG_PORT]};
    if (!ug_case_load(loaded, path, &(struct ug_case_choice){0}, err) ||
        !ug_toolchain_find(&loaded->arena, &tools, err))
        return NULL;
    if (strcmp(where, "gpu") != 0)
        return on_executor(port, strcmp(where, "shipping") == 0, err);
    if (!ug_device_find(&loaded->arena, &tools, 0, &device, err))
        return NULL;
    fprintf(stderr, "%s, driver %s, %s\n", device.name, device.driver, tools.version);
    return on_gpu(&loaded->arena, &build, &device, err);
}

int main(int argc, char **argv)
{
    struct side port = {0};
    struct ug_error err = {0};
    if (argc != 3)
        return 2;
    const struct ug_array *output = output_of(&port, argv[1], argv[2], &err);
    if (output)
        fwrite(output->data, ug_types[output->type].size, output->count, stdout);
    else
        fprintf(stderr, "%s:%d: %s\n", err.file, err.line, err.message);
    close_side(&port);
    return output ? 0 : err.cause == UG_CAUSE_NO_GPU ? SKIPPED : 1;
}
