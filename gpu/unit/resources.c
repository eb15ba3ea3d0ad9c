#include "gpu/unit/resources.h"

#include <stdlib.h>
#include <string.h>

/* ptxas prints "Function properties for NAME", "N bytes stack frame" and "Used N registers". */
void ug_read_resources(struct ug_arena *arena, char *log, struct ug_lifted *lifted)
{
    static const char heading[] = "Function properties for ", used[] = ": Used ";
    struct ug_resources *last = NULL;
    for (const char *line; (line = strsep(&log, "\n"));) {
        if (strstr(line, heading))
            last = UG_PUSH(arena, lifted->resources,
                           (struct ug_resources){strstr(line, heading) + strlen(heading)});
        else if (last && strstr(line, "bytes stack frame"))
            last->frame_bytes = (uint32_t)strtoul(line, NULL, 10);
        else if (last && strstr(line, used))
            last->registers = (uint32_t)strtoul(strstr(line, used) + strlen(used), NULL, 10);
    }
}
