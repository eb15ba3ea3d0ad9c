/* reference/exec/tags.h: reads and writes the bytes of a storage together with their tags. */
#pragma once
#include "reference/exec/machine.h"

struct ug_cell ug_peek(struct ug_machine *m, const struct ug_storage *storage, uint64_t at,
                       unsigned size);
void ug_poke(struct ug_machine *m, struct ug_storage *storage, uint64_t at, unsigned size,
             struct ug_cell cell);
/* Makes the array of tags, if it is missing. NULL if the run had to stop. */
ug_tag *ug_own_tags(struct ug_machine *m, struct ug_storage *storage);
void ug_fill_tags(struct ug_machine *m, struct ug_storage *storage, uint64_t at, uint64_t size,
                  ug_tag tag);
/* The two stretches may overlap. */
void ug_copy_tags(struct ug_machine *m, struct ug_storage *to, uint64_t to_at,
                  const struct ug_storage *from, uint64_t from_at, uint64_t size);

static inline ug_tag ug_join_tags(struct ug_machine *m, ug_tag low, ug_tag high, unsigned size)
{
    return low | high ? m->numbers->tagging->join(m->numbers, low, high, size) : 0;
}

static inline ug_tag ug_tag_part(const struct ug_machine *m, ug_tag tag, unsigned at, unsigned size)
{
    return tag ? m->numbers->tagging->part(m->numbers, tag, at, size) : 0;
}
