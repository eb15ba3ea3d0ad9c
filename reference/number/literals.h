/* reference/number/literals.h: the wide values that a run's literals stand for. */
#pragma once
#include "reference/number/arith.h"

/* A worker shares its lead's. */
void ug_literals_open(struct ug_numbers *n);
/* Keeps their entries through a collection. */
void ug_literals_mark(struct ug_numbers *n);
struct ug_known_literal ug_learn_literal(struct ug_numbers *n, enum ug_type type, uint64_t bits,
                                         uint32_t site);

UG_INLINE struct ug_known_literal *ug_recent_literal(struct ug_numbers *n, uint64_t bits)
{
    return &n->recent[bits * 0x9e3779b97f4a7c15U >> (64 - UG_RECENT_BITS)];
}

/* As the next, but 0 unless this thread has used it lately. */
UG_INLINE ug_tag ug_known_entry(struct ug_numbers *n, enum ug_type type, uint64_t bits,
                                uint32_t site)
{
    const struct ug_known_literal *recent = ug_recent_literal(n, bits);
    if (recent->bits != bits || recent->type != type || !(recent->users & n->user))
        return 0;
    return n->promoted[site] ? recent->exact : recent->used;
}

/* The entry of the literal with this magnitude, as an operation at `site` sees it. */
UG_INLINE ug_tag ug_literal_entry(struct ug_numbers *n, enum ug_type type, uint64_t bits,
                                  uint32_t site)
{
    ug_tag tag = ug_known_entry(n, type, bits, site);
    if (tag)
        return tag;
    *ug_recent_literal(n, bits) = ug_learn_literal(n, type, bits, site);
    return ug_known_entry(n, type, bits, site);
}

/* Keeps a result that depends on literals alone, as a constant that the other side may spell. */
void ug_note_derived(struct ug_numbers *n, const struct ug_fpop *op, const struct ug_wide *result,
                     double narrow);
