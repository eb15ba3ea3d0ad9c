/* reference/number/marks.c: the tags of IEEE, which follow each byte and change no value. */
#include "base/arena.h"
#include "reference/number/tag.h"

static ug_tag marking(ug_tag number_from, uint32_t bytes)
{
    return bytes ? (number_from & ~UG_MARKED_BYTES) | bytes : 0;
}

static ug_tag join(UG_UNUSED struct ug_numbers *n, ug_tag low, ug_tag high, unsigned size)
{
    uint32_t own = (1U << size) - 1;
    return marking(UG_MAX(low, high), (low & own) | (high & own) << size);
}

static ug_tag part(UG_UNUSED const struct ug_numbers *n, ug_tag tag, unsigned at, unsigned size)
{
    return marking(tag, (tag & UG_MARKED_BYTES) >> at & ((1U << size) - 1));
}

static ug_tag overlay(UG_UNUSED struct ug_numbers *n, ug_tag word, unsigned at, unsigned size,
                      ug_tag tag)
{
    uint32_t own = ((1U << size) - 1) << at;
    return marking(tag ? tag : word, (word & UG_MARKED_WORD & ~own) | (tag << at & own));
}

const struct ug_tagging ug_mark_tagging = {.join = join, .part = part, .overlay = overlay};
