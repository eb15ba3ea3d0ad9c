#include "reference/guest/watch.h"

/* Each byte that is kept takes three. */
enum { MOST_BYTES = 512 << 20 };

bool ug_keep_memory(struct ug_seen_memory *memory, const void *bytes)
{
    static uint64_t kept;
    if (memory->size > MOST_BYTES - kept)
        return false;
    kept += memory->size;
    memory->before = ug_copy(&ug_guest.arena, bytes, memory->size);
    memory->after = ug_copy(&ug_guest.arena, bytes, memory->size);
    memory->uses = ug_alloc(&ug_guest.arena, memory->size);
    return true;
}
