/* harness/case/syntax.h: the typed tree that expression.c builds and evaluate.c walks. */
#pragma once
#include "base/job.h"
#include "harness/case/draw.h"
#include "harness/case/literal.h"
#include "harness/case/steering.h"

/* An expression is evaluated for this many indices at a time. */
enum { UG_BATCH = 256 };

enum ug_operation {
    UG_EXPR_CONSTANT,
    UG_EXPR_INDEX,
    UG_EXPR_CAST,
    UG_EXPR_READ,
    UG_EXPR_CALL,
    UG_EXPR_CHOOSE, /* also && and || */
    UG_EXPR_NEGATE,
    UG_EXPR_ABS,
    UG_EXPR_UNIFORM,
    UG_EXPR_NORMAL,
    UG_EXPR_LOGUNIFORM,
    UG_EXPR_RANDINT,
    /* Comparisons. */
    UG_EXPR_LESS,
    UG_EXPR_AT_MOST,
    UG_EXPR_GREATER,
    UG_EXPR_AT_LEAST,
    UG_EXPR_EQUAL,
    UG_EXPR_UNEQUAL,
    /* Arithmetic on any type. */
    UG_EXPR_ADD,
    UG_EXPR_SUBTRACT,
    UG_EXPR_MULTIPLY,
    UG_EXPR_DIVIDE,
    UG_EXPR_MIN,
    UG_EXPR_MAX,
    /* Integers only. */
    UG_EXPR_REMAINDER,
    UG_EXPR_AND,
    UG_EXPR_OR,
    UG_EXPR_XOR,
    UG_EXPR_SHIFT_LEFT,
    UG_EXPR_SHIFT_RIGHT,
};

/* A function of <math.h>, and its float form. Only those for its number of arguments are set. */
struct ug_math_function {
    const char *name;
    double (*unary)(double);
    float (*unary_float)(float);
    double (*binary)(double, double);
    float (*binary_float)(float, float);
    double (*ternary)(double, double, double);
    float (*ternary_float)(float, float, float);
    enum ug_type result; /* UG_INT32 or UG_INT64 where it is an integer; otherwise 0 */
};

struct ug_math_constant {
    const char *name;
    enum ug_type type;
    union ug_number value;
};

/* Each ends with a row that has no name. */
extern const struct ug_math_function ug_math_functions[];
extern const struct ug_math_constant ug_math_constants[];

struct ug_expression {
    enum ug_operation operation;
    enum ug_type type;
    struct ug_expression *operands[3]; /* already converted to the types that it needs */
    size_t operand_count;
    const struct ug_math_function *function;
    struct ug_draw draw;
    struct ug_drawn *drawn;  /* NULL unless it is steered */
    struct ug_buffer buffer; /* of a read, with `field` */
    struct ug_field field;
    const size_t *filled;    /* of a read of the buffer being filled: its elements so far */
    bool varies;             /* with the index */
    uint8_t lanes[UG_BATCH]; /* of a choice: the indices that take the branch being evaluated */
    union ug_number values[UG_BATCH];
};
