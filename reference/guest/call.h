/* reference/guest/call.h: a call of a library that has no hooks, and whose effect on tags is known.
 */
#pragma once
#include "reference/guest/statements.h"

struct ug_host_call {
    struct ug_hook_site *site;
    struct ug_host_statement *statement;
    struct ug_hook_value *result; /* two, for a complex number */
    struct ug_hook_value *x;
    uint32_t count;
    int variant; /* from its row */
};

struct ug_known_call {
    const char *names; /* between blanks; one that ends in * is a prefix */
    void (*before)(const struct ug_host_call *call);
    void (*after)(const struct ug_host_call *call);
    int variant;
    uint32_t fewest; /* arguments */
};

/* Each ends with an empty row. */
extern const struct ug_known_call ug_allocation_calls[], ug_memory_calls[], ug_ending_calls[],
    ug_printing_calls[], ug_parsing_calls[], ug_mathematical_calls[];

static inline char *ug_pointer_in(const struct ug_hook_value *value)
{
    return (char *)value->bits; // NOLINT(performance-no-int-to-ptr)
}

static inline struct ug_cell ug_cell_in(const struct ug_hook_value *value)
{
    return (struct ug_cell){value->bits, value->tag};
}

static inline void ug_put_cell(struct ug_hook_value *value, struct ug_cell cell)
{
    value->bits = cell.bits;
    value->tag = cell.tag;
}
