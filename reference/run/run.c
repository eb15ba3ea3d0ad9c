#include "reference/run/run.h"

#include <stdlib.h>

#include "reference/run/tape.h"

void ug_run_free(struct ug_run *run)
{
    if (run->tape)
        free(run->tape->nodes);
    ug_arena_free(&run->arena);
    *run = (struct ug_run){0};
}
