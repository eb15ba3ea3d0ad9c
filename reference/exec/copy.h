/* reference/exec/copy.h: memory as a library function uses it, for one lane. Every access is held
 * to its bounds, and announced. */
#pragma once
#include "reference/exec/storage.h"

/* `storage` is NULL after a fault. */
struct ug_reached {
    struct ug_storage *storage;
    uint64_t at, offset; /* in the storage, and in the object */
    struct ug_region region;
};

struct ug_reached ug_reach(struct ug_machine *m, uint32_t lane, uint64_t address, uint64_t size,
                           bool writes);
void ug_copy_memory(struct ug_machine *m, uint32_t lane, uint64_t to, uint64_t from, uint64_t size);
void ug_set_memory(struct ug_machine *m, uint32_t lane, uint64_t to, uint8_t byte, uint64_t size);
/* As free() does, so 0 is no fault. */
void ug_free_memory(struct ug_machine *m, uint64_t address);

/* To whoever listens for this kind of access, from this side. */
UG_INLINE void ug_announce_access(struct ug_machine *m, const struct ug_access *access)
{
    const struct ug_seat *seats = m->audience.seats;
    if (m->now.launch)
        for (size_t k = 0; k < m->audience.hears_accesses; k++)
            seats[k].hears->access(seats[k].self, access);
    else if (m->audience.hears_host_stores && (access->kind & UG_WRITE))
        UG_ANNOUNCE(m->audience, host_store, access);
}
