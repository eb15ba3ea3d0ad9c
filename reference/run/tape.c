#include "reference/run/tape.h"

#include <stdlib.h>

enum { FIRST_NODES = 4096 };

void ug_tape_start(struct ug_tape *tape)
{
    *tape = (struct ug_tape){malloc(FIRST_NODES * sizeof *tape->nodes)};
    ug_tape_add(tape, (struct ug_node){.kind = UG_NODE_GIVEN});
}

uint32_t ug_tape_add(struct ug_tape *tape, struct ug_node node)
{
    bool is_full = tape->count >= FIRST_NODES && !(tape->count & (tape->count - 1));
    if (tape->nodes && is_full) {
        struct ug_node *old = tape->nodes;
        tape->nodes =
            tape->count < UG_MAX_NODES ? realloc(old, 2 * tape->count * sizeof node) : NULL;
        free(tape->nodes ? NULL : old);
    }
    if (!tape->nodes)
        return 0;
    tape->nodes[tape->count] = node;
    return (uint32_t)tape->count++;
}
