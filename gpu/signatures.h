/* gpu/signatures.h: the functions that the user's sources define, with their parameters' types. */
#pragma once
#include "gpu/gpu.h"

struct ug_parameter {
    const char *name;
    const char *spelling; /* the type, as a cast would name it */
    enum ug_type type;    /* of a number, or of what a pointer holds; UG_TYPE_COUNT for others */
    int lanes;            /* 4 for float4, else 1 */
    UG_LIST(struct ug_field) fields; /* of a struct of plain numbers; no offsets */
    bool is_pointer, needs_cast;
    bool is_read, is_written; /* through the pointer, as far as the function's own text shows */
};

struct ug_signature {
    const char *name; /* with its namespaces, and `float` or 32 for each template parameter */
    bool is_kernel, returns_number;
    bool has_dynamic_shared;
    int dimensions; /* of the grid that a kernel's indices assume */
    UG_LIST(struct ug_parameter) parameters;
};

struct ug_signatures {
    struct ug_signature *items;
    size_t count, capacity;
};

/* Kernels and host functions, in the order of the source. Needs no `run` block and no job. */
bool ug_read_signatures(struct ug_arena *arena, const struct ug_toolchain *tools,
                        const struct ug_code *code, struct ug_signatures *signatures,
                        struct ug_error *err);
