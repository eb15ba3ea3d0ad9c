/* reference/guest/arithmetic.h: the host's operations, done again in the run's number system. */
#pragma once
#include "reference/guest/statements.h"

enum ug_operation_kind {
    UG_DOES_UNKNOWN,
    UG_DOES_FUNCTION,   /* `mode` is a row of ug_functions */
    UG_DOES_COMPARISON, /* `mode` is the outcomes that make it true */
    UG_DOES_ROUNDING,   /* to an integer type, after function `mode` */
    UG_DOES_BITS,       /* `mode` is a kind of ug_bit_work */
    UG_DOES_CLASSES,    /* `mode` is the classes that make it true */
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

/* Whether the number system's operation is all that ug_operate_anew would do. gcc spells isinf and
 * isfinite as quiet comparisons. */
static inline bool ug_is_plain_operation(const struct ug_host_statement *statement)
{
    const struct ug_host_operation *operation = statement->operation;
    if (operation->kind == UG_DOES_COMPARISON)
        return ug_is_float(statement->op.from) &&
               (!(operation->mode & UG_UNORDERED) || ug_tests_equality(&statement->op));
    return operation->kind == UG_DOES_FUNCTION && !operation->whole_operand &&
           ug_is_float(statement->op.type);
}

/* Whether the run's direction changes it. A long double has digits to spare. */
static inline bool ug_is_directed(const struct ug_hook_site *site,
                                  const struct ug_host_statement *statement)
{
    const struct ug_host_operation *operation = statement->operation;
    bool widens = operation->mode == UG_FN_CONVERT && statement->op.type == UG_DOUBLE &&
                  ug_types[statement->op.from].size < (int)sizeof(double);
    return ug_guest.is_directed && !widens && operation->kind == UG_DOES_FUNCTION &&
           ug_is_float(statement->op.type) && site->type <= UG_HOOK_DOUBLE &&
           (operation->mode < UG_FN_NEG || operation->mode >= UG_FN_RSQRT);
}

/* Enters an operation in the run's facts. */
void ug_note_operation(int fn, enum ug_type type, enum ug_type from);

/* `as_written` is what the host's own arithmetic gave. */
struct ug_cell ug_operate_anew(const struct ug_hook_site *site, struct ug_host_statement *statement,
                               uint64_t as_written, const struct ug_cell x[3]);

/* One step of a statement that takes several: the function of this name, on floats of `type`. */
struct ug_cell ug_step(struct ug_host_statement *statement, const char *function, enum ug_type type,
                       struct ug_cell a, struct ug_cell b);
struct ug_cell ug_step_to(struct ug_host_statement *statement, enum ug_type type, enum ug_type from,
                          struct ug_cell x);
