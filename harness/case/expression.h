/* harness/case/expression.h: the C expressions of a case file: counts, fills and conditions. */
#pragma once
#include "harness/case/syntax.h"

struct ug_field_state {
    size_t filled; /* elements so far; no other can be read */
    bool is_read;  /* set by the parser */
};

/* The names that an expression sees. */
struct ug_scope {
    const struct ug_job *job;        /* the params, and the buffers so far */
    bool has_index;                  /* `i`, reads of buffers and draws are allowed */
    const struct ug_buffer *filling; /* or NULL */
    struct ug_field_state *states;   /* one for each field of `filling` */
    const char *stream;              /* the name that keys the draws */
    uint64_t seed;
    const struct ug_helm *helm; /* NULL unless the draws are steered */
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
