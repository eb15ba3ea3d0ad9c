/* gpu/source/shapes.h: what the types of a source hold, as far as its tokens show. */
#pragma once
#include "base/job.h"
#include "gpu/source/declarations.h"

/* A number or a pointer within a struct, at any depth. */
struct ug_leaf {
    const char *name; /* "mass", "position_x", "weights_2" */
    size_t offset;
    enum ug_type type;              /* UG_TYPE_COUNT for a pointer */
    const struct ug_shape *pointee; /* NULL for a number */
    const char *spelling;           /* of its type */
};

/* The value of each word that names a type. */
struct ug_shape {
    enum ug_type type;               /* UG_TYPE_COUNT unless it is a number, or a vector of them */
    int lanes;                       /* 4 for float4, else 1 */
    UG_LIST(struct ug_field) fields; /* of a struct of plain numbers; no offsets */
    UG_LIST(struct ug_leaf) leaves;  /* of a struct whose layout is known */
    size_t size, alignment;          /* likewise */
    bool is_aggregate;               /* so its leaves, in braces, initialise it */
};

void ug_name_type(struct ug_tokens *tokens, const char *name, struct ug_shape shape);
void ug_name_known_types(struct ug_tokens *tokens);
/* From a declaration that declares no function or variable. */
void ug_learn_type(struct ug_tokens *tokens, const struct ug_declaration *declaration);

/* The type that the specifiers in [first, last] name; and that which a text does. */
struct ug_shape ug_shape_of(const struct ug_tokens *tokens, int first, int last);
struct ug_shape ug_shape_named(struct ug_tokens *tokens, const char *text);
