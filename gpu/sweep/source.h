/* gpu/sweep/source.h: the CUDA source of a sweep, which is then built and run like any port. */
#pragma once
#include "gpu/gpu.h"

/* Where errors and findings place the expression. It lies outside the cache, so that it counts as
 * the user's code and its literals are raised. */
#define UG_SWEEP_FILE "/ulpgate/expression"

struct ug_sweep_text {
    const char *expression, *reference; /* in x and y */
    enum ug_type type;                  /* of x, y and the expression */
    struct ug_code code;                /* the user's files and flags; no `run` */
};

/* The buffers of a sweep's job, in order. The .cu files beside this one say what they hold. */
enum {
    UG_SWEEP_X,
    UG_SWEEP_Y,
    UG_SWEEP_GOT,
    UG_SWEEP_WANT,
    UG_SWEEP_COUNTS,
    UG_SWEEP_TASK,
    UG_SWEEP_BUFFERS
};
enum { UG_SWEEP_VALUES, UG_SWEEP_REFERENCES, UG_SWEEP_FILTER };
enum { UG_SWEEP_CELLS = 4096 };

/* Code that evaluates the expression, or its reference, at given points. `with_filter` gives it
 * the filter too, for floats on a GPU; that holds a copy of the reference in double. */
bool ug_sweep_code(struct ug_arena *arena, const struct ug_toolchain *tools,
                   const struct ug_sweep_text *text, bool with_filter, struct ug_deadline deadline,
                   struct ug_code *code, struct ug_error *err);

/* Whether the C expression has the name as a token. */
bool ug_expression_names(const char *expression, const char *name);
