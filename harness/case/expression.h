/* harness/case/expression.h: the C expressions of a case file: counts, fills and conditions. */
#pragma once
#include "harness/case/syntax.h"

/* The names that an expression sees. */
struct ug_scope {
    const struct ug_job *job; /* the params, and the buffers so far */
    bool has_index;           /* `i`, reads of buffers and draws are allowed */
    /* The buffer being filled, or NULL. It has a count, and its first fields can be read. */
    const struct ug_buffer *filling;
    size_t fields_filled;
    const char *stream; /* the name that keys the draws */
    uint64_t seed;
};

/* Errors from here on have no place: the caller knows it. */
struct ug_expression *ug_expression_parse(struct ug_arena *arena, const char *text,
                                          const struct ug_scope *scope, struct ug_error *err);
/* The expression, converted as by a C cast. */
struct ug_expression *ug_expression_cast(struct ug_arena *arena, struct ug_expression *expression,
                                         enum ug_type type);
/* The expression != 0. */
struct ug_expression *ug_expression_truth(struct ug_arena *arena, struct ug_expression *expression);

/* The values for `count` indices from `first`, at most UG_BATCH; valid until the next call. What C
 * leaves undefined (signed overflow, division by zero, a read out of range) is an error: NULL. */
const union ug_number *ug_expression_evaluate(struct ug_expression *expression, size_t first,
                                              size_t count, struct ug_error *err);
