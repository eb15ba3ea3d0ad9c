/* tests/twin/print_twin.c: prints a twin, or why there is none, as lines of "FIELD VALUE".
 *
 * usage: print-twin PROGRAM | print-twin --sources FILE... [-- FLAG...] */
#include <string.h>

#include "gpu/paths.h"
#include "gpu/twin.h"

static void print_each(const char *field, struct ug_strings values)
{
    UG_EACH (value, values)
        printf("%s %s\n", field, *value);
}

static bool find_twin(struct ug_arena *arena, const struct ug_toolchain *tools, char **words,
                      struct ug_twin *twin, struct ug_error *err)
{
    if (strcmp(*words, "--sources") != 0)
        return ug_twin_of_program(arena, tools, *words, (struct ug_deadline){0}, twin, err);
    struct ug_code code = {ug_resolved_path(arena, "."), .arch = "sm_86"};
    while (*++words && strcmp(*words, "--") != 0)
        UG_PUSH(arena, code.files, ug_path_from(arena, code.root, *words));
    while (*words && *++words)
        UG_PUSH(arena, code.flags, *words);
    return ug_twin_of_sources(arena, tools, &code, 2, (struct ug_deadline){0}, twin, err);
}

int main(int argc, char **argv)
{
    struct ug_arena arena = {0};
    struct ug_toolchain tools;
    struct ug_twin twin;
    struct ug_strings preloads = {0};
    struct ug_error err = {.message = "no arguments"};
    const char *runtime;
    if (argc > 1 && ug_toolchain_find(&arena, &tools, &err) &&
        find_twin(&arena, &tools, argv + 1, &twin, &err) &&
        ug_twin_preloads(&arena, &tools, (struct ug_deadline){0}, &preloads, &err) &&
        (runtime = ug_real_runtime(&arena, &tools, &err))) {
        printf("program %s\nunits %s\nruntime %s\n", twin.program, twin.units, runtime);
        print_each("library", twin.libraries);
        print_each("untwinned", twin.untwinned);
        print_each("preload", preloads);
    } else {
        printf("cause %s\nplace %s:%d\nmessage %s\n", ug_cause_name(err.cause), err.file, err.line,
               err.message);
    }
    ug_arena_free(&arena);
    return 0;
}
