#include "gpu/twin/caller.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "gpu/paths.h"
#include "gpu/twin/stand_ins.h"

/* A shell stands between us, and perhaps wrappers such as mpicxx. */
enum { FARTHEST_CALLER = 8 };

/* The strings in a file of /proc, each of which ends with a NUL or with the file. */
static struct ug_strings strings_of(struct ug_arena *arena, long process, const char *name)
{
    struct ug_strings strings = {0};
    FILE *in = fopen(ug_format(arena, "/proc/%ld/%s", process, name), "re");
    char *text = NULL;
    for (size_t capacity = 0; in && getdelim(&text, &capacity, '\0', in) > 0;)
        UG_ADD(arena, &strings, ug_strdup(arena, text));
    free(text);
    if (in)
        fclose(in);
    return strings;
}

static long parent_of(struct ug_arena *arena, long process)
{
    static const char label[] = "\nPPid:";
    struct ug_strings status = strings_of(arena, process, "status");
    const char *line = status.count ? strstr(status.items[0], label) : NULL;
    return line ? strtol(line + strlen(label), NULL, 10) : 0;
}

struct ug_strings ug_adopt_calling_nvcc(struct ug_arena *arena)
{
    /* nvcc sets this for all that it starts. */
    long process = getenv("_HERE_") ? getppid() : 0;
    for (int k = 0; process > 1 && k < FARTHEST_CALLER; k++, process = parent_of(arena, process)) {
        const char *program = ug_resolved_path(arena, ug_format(arena, "/proc/%ld/exe", process));
        if (strcmp(basename(program), "nvcc") != 0)
            continue;
        struct ug_strings settings = strings_of(arena, process, "environ");
        clearenv();
        UG_EACH (setting, settings)
            if (strchr(*setting, '='))
                setenv(ug_strndup(arena, *setting, strcspn(*setting, "=")),
                       strchr(*setting, '=') + 1, 1);
        setenv("ULPGATE_NVCC", program, 1);
        ug_leave_stand_ins(arena);
        return strings_of(arena, process, "cmdline");
    }
    return (struct ug_strings){0};
}
