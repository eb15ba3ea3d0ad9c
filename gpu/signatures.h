/* gpu/signatures.h: the functions that the user's sources define, with their parameters' types. */
#pragma once
#include "gpu/gpu.h"
#include "gpu/source/shapes.h"

struct ug_parameter {
    const char *name;
    const char *spelling; /* the type, as a cast would name it */
    enum ug_type type;    /* of a number, or of what a pointer holds; UG_TYPE_COUNT for others */
    int lanes;            /* 4 for float4, else 1 */
    UG_LIST(struct ug_field) fields; /* of a struct of plain numbers; no offsets */
    bool is_pointer, needs_cast;
    bool is_read, is_written;     /* through the pointer, as far as the function's own text shows */
    const struct ug_shape *shape; /* its own, or that of what it points to; NULL for a pointer's */
    const struct ug_parameter *element; /* of a std::vector: a pointer into it; otherwise NULL */
};

struct ug_signature {
    const char
        *name; /* with its namespaces, and by default `float` or 32 for a template parameter */
    bool is_kernel, returns_number;
    bool has_dynamic_shared;
    int dimensions; /* of the grid that a kernel's indices assume */
    UG_LIST(struct ug_parameter) parameters;
};

struct ug_signatures {
    struct ug_signature *items;
    size_t count, capacity;
    UG_LIST(struct ug_parameter) variables; /* the device's: `spelling` is the name in full */
    bool has_main;
};

/* Kernels and host functions, in the order of the source. Needs no `run` block and no job. A
 * template takes its arguments from `instances`, such as "scale<double, 4>", if one has its name.
 */
bool ug_read_signatures(struct ug_arena *arena, const struct ug_toolchain *tools,
                        const struct ug_code *code, struct ug_strings instances,
                        struct ug_signatures *signatures, struct ug_error *err);
