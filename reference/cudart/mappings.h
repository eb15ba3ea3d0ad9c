/* reference/cudart/mappings.h: host memory that kernels may use too: pinned, registered or managed.
 * Each stretch has an allocation of the device as its mirror. */
#pragma once
#include "reference/cudart/runtime.h"

struct ug_mapping {
    uint64_t start, size;
    enum ug_memory_kind kind;
    unsigned flags; /* of cudaHostAlloc */
    bool is_registered, is_variable, is_freed;
    const char *name;
    uint32_t site;   /* where it was made, or freed */
    uint64_t base;   /* the start of `start`'s word, which the mirror's first byte stands for */
    uint64_t mirror; /* its address */
    uint64_t changed_from, changed_to; /* addresses: the host has written only between them */
    /* mirrors.c */
    bool is_open;
    _Atomic uint64_t *written; /* a bit for each byte of the mirror */
    _Atomic uint64_t written_from, written_to;
};

/* Zeroed memory with no neighbours. `mirror` is a variable's address, or 0 for a new allocation.
 * NULL if there is no memory. */
struct ug_mapping *ug_new_mapping(enum ug_memory_kind kind, uint64_t size, const char *name,
                                  uint64_t mirror);
/* The program's own. NULL if the run had to stop. */
struct ug_mapping *ug_map_registered(uint64_t start, uint64_t size, const char *name);
/* What was not registered keeps its addresses, so that a later use is seen. */
void ug_end_mapping(struct ug_mapping *mapping);
/* All but __managed__ variables. */
void ug_end_mappings(void);

/* The last that starts before `end` and ends after `start`; or NULL. One that is not registered
 * takes in the addresses around it. */
struct ug_mapping *ug_mapping_within(uint64_t start, uint64_t end);

static inline struct ug_mapping *ug_mapping_at(uint64_t address)
{
    return ug_mapping_within(address, address + 1);
}

/* As ug_guest_tenant.bounds. */
static inline bool ug_mapping_bounds(uint64_t *address, uint64_t *size)
{
    const struct ug_mapping *mapping = ug_mapping_at(*address);
    if (!mapping || mapping->is_freed)
        return false;
    *address = mapping->start;
    *size = mapping->size;
    return true;
}

/* Since the mirror was last brought up to date. */
static inline void ug_note_change(struct ug_mapping *mapping, uint64_t from, uint64_t to)
{
    mapping->changed_from = UG_MIN(mapping->changed_from, from);
    mapping->changed_to = UG_MAX(mapping->changed_to, to);
}

/* Whether the process has memory at all of these addresses. */
bool ug_is_host_memory(uint64_t start, uint64_t size);
