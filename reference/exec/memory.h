/* reference/exec/memory.h: allocations, the tags beside their bytes, and accesses to both. */
#pragma once
#include "reference/exec/machine.h"

/* The program's memory, whatever was stored there and however it is aligned. */
typedef uint32_t __attribute__((may_alias, aligned(1))) ug_word;
typedef uint64_t __attribute__((may_alias, aligned(1))) ug_long_word;

enum ug_access { UG_READ, UG_WRITE, UG_ATOMIC_READ, UG_ATOMIC_WRITE };

/* Fresh, unwritten memory. The address is 0 if the run had to stop. Pointers to storage are valid
 * until the next allocation. */
uint64_t ug_allocate(struct ug_machine *m, uint64_t size, enum ug_owner owner);
/* An allocation that shares `bytes` until something writes to it. */
uint64_t ug_lend(struct ug_machine *m, const void *bytes, uint64_t size, enum ug_owner owner);
/* The allocation that starts at this address, or NULL. */
struct ug_storage *ug_allocation_at(struct ug_machine *m, uint64_t address);
void ug_release(struct ug_machine *m, struct ug_storage *storage);
/* Gives a storage zeroed bytes of its own. */
bool ug_provide(struct ug_machine *m, struct ug_storage *storage, uint64_t size);
/* Stops the run if there is no memory. */
void *ug_zeroed(struct ug_machine *m, size_t count, size_t size);

/* `storage` is NULL for an address that came from no object, or that this side may not use. */
struct ug_region ug_resolve(struct ug_machine *m, uint64_t address, bool writes);

/* Some bytes of one lane, checked for bounds and races. `storage` is NULL after a fault. */
struct ug_span {
    struct ug_storage *storage;
    uint64_t at;
    struct ug_region region;
};
struct ug_span ug_reach(struct ug_machine *m, uint32_t lane, uint64_t address, uint64_t size,
                        bool writes);
struct ug_cell ug_peek(struct ug_machine *m, const struct ug_storage *storage, uint64_t at,
                       unsigned size);
void ug_poke(struct ug_machine *m, struct ug_storage *storage, uint64_t at, unsigned size,
             struct ug_cell cell);
/* Makes the array of tags, if it is missing. NULL if the run had to stop. */
ug_tag *ug_own_tags(struct ug_machine *m, struct ug_storage *storage);
void ug_fill_tags(struct ug_machine *m, struct ug_storage *storage, uint64_t at, uint64_t size,
                  ug_tag tag);
void ug_note_store(struct ug_machine *m, struct ug_storage *storage, uint64_t at, uint64_t size);
void ug_copy_memory(struct ug_machine *m, uint32_t lane, uint64_t to, uint64_t from, uint64_t size);
void ug_set_memory(struct ug_machine *m, uint32_t lane, uint64_t to, uint8_t byte, uint64_t size);

/* The present instruction, for these lanes. */
void ug_access_load(struct ug_machine *m, uint32_t mask);
void ug_access_store(struct ug_machine *m, uint32_t mask);
void ug_access_atomic(struct ug_machine *m, uint32_t mask);

/* Two values of `size` bytes as one, and `size` bytes of one, in either meaning of a tag. */
ug_tag ug_join_tags(struct ug_machine *m, ug_tag low, ug_tag high, unsigned size);
ug_tag ug_tag_part(const struct ug_machine *m, ug_tag tag, unsigned at, unsigned size);
/* Call where every live tag is in a register or in memory, before making new ones. */
void ug_make_room(struct ug_machine *m);
/* Frees the wide values that no tag names. False if memory ran out. */
bool ug_collect(struct ug_machine *m, size_t workers);

static inline uint64_t ug_address_of(const struct ug_insn *insn, uint64_t base)
{
    base += insn->offset;
    return insn->flags & UG_SHARED ? (uint32_t)base | ug_kind_bits(UG_AT_SHARED) : base;
}
