/* reference/guest/arithmetic.h: the host's operations, in a wide number system. */
#pragma once
#include "reference/guest/statements.h"

enum ug_operation_kind {
    UG_DOES_UNKNOWN,
    UG_DOES_FUNCTION,   /* `mode` is a row of ug_functions */
    UG_DOES_COMPARISON, /* `mode` is the outcomes that make it true */
    UG_DOES_ROUNDING,   /* to an integer type, after function `mode` */
    UG_DOES_BITS,       /* `mode` is a kind of ug_bit_work */
    UG_DOES_QUESTION,   /* such as isnan, which the bits answer */
};

/* What the name of a site's operation means. */
struct ug_host_operation {
    const char *name;
    enum ug_operation_kind kind;
    int mode;
    int whole_operand; /* from 1: one that is an int, though the rest are floats */
};

/* Sets the statement's `operation` and `op`. */
void ug_read_operation(const struct ug_hook_site *site, struct ug_host_statement *statement);

/* `as_written` is what the host's own arithmetic gave. */
struct ug_cell ug_operate_widely(const struct ug_hook_site *site,
                                 struct ug_host_statement *statement, uint64_t as_written,
                                 const struct ug_cell x[3]);

/* One step of a statement that takes several: the function of this name, on floats of `type`. */
struct ug_cell ug_step(struct ug_host_statement *statement, const char *function, enum ug_type type,
                       struct ug_cell a, struct ug_cell b);
struct ug_cell ug_step_to_float(struct ug_host_statement *statement, struct ug_cell of_double);
