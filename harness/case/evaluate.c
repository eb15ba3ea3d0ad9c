/* harness/case/evaluate.c: evaluates an expression for a batch of indices, a node at a time. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "harness/case/expression.h"

typedef struct ug_expression node;

/* An index that is not active is in a branch not taken: its value is unused, and it cannot fail. */
struct batch {
    size_t first, count;
    const uint8_t *active; /* NULL for all */
    struct ug_error *err;
};

#define EACH_ACTIVE(k, batch)                                                                      \
    for (size_t k = 0, end = (batch)->count; (k) < end; (k)++)                                     \
        if (!(batch)->active || (batch)->active[k])

UG_PRINTF(4, 5)
static bool fail_at(const struct batch *batch, const node *at, size_t k, const char *format, ...)
{
    char problem[512], index[48] = "";
    va_list args;
    va_start(args, format);
    vsnprintf(problem, sizeof problem, format, args);
    va_end(args);
    if (at->varies)
        snprintf(index, sizeof index, "at i = %zu, ", batch->first + k);
    return ug_fail(batch->err, UG_CAUSE_CASE, UG_NOWHERE, "%s%s", index, problem);
}

/* Keeps the low bits that an integer type has. */
static inline uint64_t wrap(const struct ug_type_info *info, uint64_t bits)
{
    int unused = 64 - 8 * info->size;
    return info->is_signed ? (uint64_t)((int64_t)(bits << unused) >> unused)
                           : bits << unused >> unused;
}

static bool cast(node *self, const struct batch *batch)
{
    const union ug_number *in = self->operands[0]->values;
    enum ug_type from = self->operands[0]->type, to = self->type;
    const struct ug_type_info info = ug_types[to];
    if (!ug_is_float(from) && !ug_is_float(to)) {
        for (size_t k = 0, end = batch->count; k < end; k++)
            self->values[k].bits = wrap(&info, in[k].bits);
        return true;
    }
    EACH_ACTIVE (k, batch) {
        union ug_number *out = &self->values[k];
        if (to >= UG_FLOAT && ug_is_float(from)) {
            out->real = to == UG_FLOAT ? (float)in[k].real : in[k].real;
        } else if (to >= UG_FLOAT && from != UG_UINT64) {
            out->real = to == UG_FLOAT ? (float)in[k].whole : (double)in[k].whole;
        } else if (ug_is_float(to)) {
            ug_value_bits(to, ug_number_value(from, in[k]), &out->bits);
            out->real = ug_decode(to, out->bits);
        } else if (!ug_value_bits(to, trunc(in[k].real), &out->bits)) {
            return fail_at(batch, self, k, "%g does not fit %s", in[k].real, info.name);
        }
    }
    return true;
}

static bool read_buffer(node *self, const struct batch *batch)
{
    const struct ug_buffer *buffer = &self->buffer;
    EACH_ACTIVE (k, batch) {
        double index = self->operands[0]->values[k].real;
        if (!buffer->bytes)
            return fail_at(batch, self, k, "'%s' is read, but it has no fill or file",
                           buffer->name);
        if (!(index >= 0 && index < (double)buffer->count))
            return fail_at(batch, self, k, "%s[%.17g] is out of range: it has %zu elements",
                           buffer->name, index, buffer->count);
        size_t whole = (size_t)index;
        if ((double)whole != index)
            return fail_at(batch, self, k, "the subscript of %s[%g] is not a whole number",
                           buffer->name, index);
        if (self->filled && whole >= *self->filled)
            return fail_at(batch, self, k,
                           "%s[%zu]%s%s is read before it is filled; a fill sees only the earlier "
                           "elements of its own buffer",
                           buffer->name, whole, self->field.name ? "." : "",
                           self->field.name ? self->field.name : "");
        char *element = (char *)buffer->bytes + whole * buffer->element_size + self->field.offset;
        self->values[k].real = ug_array_at(&(struct ug_array){self->field.type, 1, element}, 0);
    }
    return true;
}

static void call(node *self, const struct batch *batch)
{
    const struct ug_math_function *f = self->function;
    bool single = self->type == UG_FLOAT;
    EACH_ACTIVE (k, batch) {
        double x = self->operands[0]->values[k].real, *out = &self->values[k].real;
        if (f->unary) {
            *out = single ? f->unary_float((float)x) : f->unary(x);
            continue;
        }
        double y = self->operands[1]->values[k].real;
        if (f->binary) {
            *out = single ? f->binary_float((float)x, (float)y) : f->binary(x, y);
            continue;
        }
        double z = self->operands[2]->values[k].real;
        *out = single ? f->ternary_float((float)x, (float)y, (float)z) : f->ternary(x, y, z);
    }
}

/* A normal draw may be set within this many deviations. */
enum { DEVIATIONS = 6 };

/* Integers that a double cannot hold stay as they are drawn. */
static void steer(node *self, size_t index, union ug_number a, union ug_number b,
                  union ug_number *value)
{
    double reach = DEVIATIONS * fabs(b.real);
    if (self->operation == UG_EXPR_NORMAL)
        value->real = ug_steer(self->drawn, index, a.real - reach, a.real + reach, value->real);
    else if (self->operation != UG_EXPR_RANDINT)
        value->real = ug_steer(self->drawn, index, a.real, b.real, value->real);
    else if (fmax(fabs((double)a.whole), fabs((double)b.whole)) < 0x1p53)
        value->whole = (int64_t)ug_steer(self->drawn, index, (double)a.whole, (double)b.whole,
                                         (double)value->whole);
}

static bool draw(node *self, const struct batch *batch)
{
    EACH_ACTIVE (k, batch) {
        union ug_number a = self->operands[0]->values[k], b = self->operands[1]->values[k];
        self->draw.index = batch->first + k;
        if (self->operation == UG_EXPR_UNIFORM) {
            self->values[k].real = ug_draw_uniform(&self->draw, a.real, b.real);
        } else if (self->operation == UG_EXPR_NORMAL) {
            self->values[k].real = ug_draw_normal(&self->draw, a.real, b.real);
        } else if (self->operation == UG_EXPR_LOGUNIFORM) {
            if (!(a.real > 0 && b.real > 0 && isfinite(a.real) && isfinite(b.real)))
                return fail_at(batch, self, k, "loguniform(%g, %g) needs finite bounds above 0",
                               a.real, b.real);
            self->values[k].real = ug_draw_loguniform(&self->draw, a.real, b.real);
        } else {
            if (a.whole >= b.whole)
                return fail_at(batch, self, k,
                               "randint(%" PRId64 ", %" PRId64 ") is empty: the end is excluded",
                               a.whole, b.whole);
            self->values[k].whole = ug_draw_integer(&self->draw, a.whole, b.whole);
        }
        if (self->drawn)
            steer(self, batch->first + k, a, b, &self->values[k]);
    }
    return true;
}

static bool fail_on_overflow(const struct batch *batch, const node *at, size_t k)
{
    return fail_at(batch, at, k, "the arithmetic overflows %s",
                   at->type == UG_INT32 ? "int; cast an operand to long"
                                        : "long; cast an operand to double or uint64_t");
}

static bool change_sign(node *self, const struct batch *batch)
{
    const struct ug_type_info *info = &ug_types[self->type];
    bool negates = self->operation == UG_EXPR_NEGATE;
    EACH_ACTIVE (k, batch) {
        union ug_number value = self->operands[0]->values[k];
        if (ug_is_float(self->type)) {
            value.real = negates ? -value.real : fabs(value.real);
        } else if (negates || (info->is_signed && value.whole < 0)) {
            if (info->is_signed && value.bits && wrap(info, -value.bits) == value.bits)
                return fail_on_overflow(batch, self, k);
            value.bits = wrap(info, -value.bits);
        }
        self->values[k] = value;
    }
    return true;
}

static void compare(node *self, const struct batch *batch)
{
    enum { BELOW = 1, SAME = 2, ABOVE = 4, UNORDERED = 8 };
    static const int accepted[] = {
        [UG_EXPR_LESS] = BELOW,    [UG_EXPR_AT_MOST] = BELOW | SAME,
        [UG_EXPR_GREATER] = ABOVE, [UG_EXPR_AT_LEAST] = ABOVE | SAME,
        [UG_EXPR_EQUAL] = SAME,    [UG_EXPR_UNEQUAL] = BELOW | ABOVE | UNORDERED,
    };
#define ORDER(a, b) ((a) < (b) ? BELOW : (a) > (b) ? ABOVE : (a) == (b) ? SAME : UNORDERED)
    enum ug_type type = self->operands[0]->type;
    EACH_ACTIVE (k, batch) {
        union ug_number a = self->operands[0]->values[k], b = self->operands[1]->values[k];
        int order = ug_is_float(type)   ? ORDER(a.real, b.real)
                    : type == UG_UINT64 ? ORDER(a.bits, b.bits)
                                        : ORDER(a.whole, b.whole);
        self->values[k].whole = (order & accepted[self->operation]) != 0;
    }
}

/* A float operation done in double and rounded again is correctly rounded: 53 >= 2 * 24 + 2. */
static void real_arithmetic(node *self, const struct batch *batch)
{
    EACH_ACTIVE (k, batch) {
        double a = self->operands[0]->values[k].real, b = self->operands[1]->values[k].real;
        double result = self->operation == UG_EXPR_ADD        ? a + b
                        : self->operation == UG_EXPR_SUBTRACT ? a - b
                        : self->operation == UG_EXPR_MULTIPLY ? a * b
                        : self->operation == UG_EXPR_DIVIDE   ? a / b
                        : self->operation == UG_EXPR_MIN      ? fmin(a, b)
                                                              : fmax(a, b);
        self->values[k].real = self->type == UG_FLOAT ? (float)result : result;
    }
}

/* The result modulo 2^64, and whether it overflowed as a signed number. */
static inline bool integer_result(enum ug_operation operation, bool is_signed, union ug_number a,
                                  union ug_number b, union ug_number *out)
{
    switch (operation) {
    case UG_EXPR_ADD:
        return __builtin_add_overflow(a.whole, b.whole, &out->whole);
    case UG_EXPR_SUBTRACT:
        return __builtin_sub_overflow(a.whole, b.whole, &out->whole);
    case UG_EXPR_MULTIPLY:
        return __builtin_mul_overflow(a.whole, b.whole, &out->whole);
    case UG_EXPR_DIVIDE:
        if (is_signed && b.whole == -1)
            return __builtin_sub_overflow(0, a.whole, &out->whole);
        out->bits = is_signed ? (uint64_t)(a.whole / b.whole) : a.bits / b.bits;
        return false;
    case UG_EXPR_REMAINDER:
        out->bits = !is_signed      ? a.bits % b.bits
                    : b.whole == -1 ? 0
                                    : (uint64_t)(a.whole % b.whole);
        return false;
    case UG_EXPR_MIN:
    case UG_EXPR_MAX:
        *out =
            (is_signed ? a.whole < b.whole : a.bits < b.bits) == (operation == UG_EXPR_MIN) ? a : b;
        return false;
    case UG_EXPR_SHIFT_LEFT:
        out->bits = a.bits << b.bits;
        return false;
    case UG_EXPR_SHIFT_RIGHT:
        out->bits = is_signed ? (uint64_t)(a.whole >> b.bits) : a.bits >> b.bits;
        return false;
    default:
        out->bits = operation == UG_EXPR_AND  ? a.bits & b.bits
                    : operation == UG_EXPR_OR ? a.bits | b.bits
                                              : a.bits ^ b.bits;
        return false;
    }
}

static bool integer_arithmetic(node *self, const struct batch *batch)
{
    const struct ug_type_info info = ug_types[self->type];
    const union ug_number *a = self->operands[0]->values, *b = self->operands[1]->values;
    enum ug_operation operation = self->operation;
    bool divides = operation == UG_EXPR_DIVIDE || operation == UG_EXPR_REMAINDER;
    bool shifts = operation >= UG_EXPR_SHIFT_LEFT;
    EACH_ACTIVE (k, batch) {
        if (divides && b[k].bits == 0)
            return fail_at(batch, self, k, "integer division by zero");
        if (shifts && b[k].bits >= 8U * info.size)
            return fail_at(batch, self, k, "a shift by %" PRId64 " bits is out of range for %s",
                           b[k].whole, info.name);
        union ug_number result;
        bool overflows = integer_result(operation, info.is_signed, a[k], b[k], &result);
        self->values[k].bits = wrap(&info, result.bits);
        /* Compilers let a shift reach the sign bit, and masks rely on it. */
        if (info.is_signed && !shifts && (overflows || self->values[k].bits != result.bits))
            return fail_on_overflow(batch, self, k);
    }
    return true;
}

static bool evaluate(node *self, const struct batch *batch);

static bool choose(node *self, const struct batch *batch)
{
    if (!evaluate(self->operands[0], batch))
        return false;
    struct batch branch = *batch;
    branch.active = self->lanes;
    for (int side = 1; side <= 2; side++) {
        memset(self->lanes, 0, batch->count);
        EACH_ACTIVE (k, batch)
            self->lanes[k] = self->operands[0]->values[k].whole == (side == 1);
        if (!evaluate(self->operands[side], &branch))
            return false;
        EACH_ACTIVE (k, &branch)
            self->values[k] = self->operands[side]->values[k];
    }
    return true;
}

static bool evaluate(node *self, const struct batch *batch)
{
    if (self->operation == UG_EXPR_CHOOSE)
        return choose(self, batch);
    for (size_t k = 0; k < self->operand_count; k++)
        if (!evaluate(self->operands[k], batch))
            return false;
    switch (self->operation) {
    case UG_EXPR_CONSTANT:
        return true;
    case UG_EXPR_INDEX:
        for (size_t k = 0, first = batch->first, end = batch->count; k < end; k++)
            self->values[k].bits = first + k;
        return true;
    case UG_EXPR_CAST:
        return cast(self, batch);
    case UG_EXPR_READ:
        return read_buffer(self, batch);
    case UG_EXPR_CALL:
        call(self, batch);
        return true;
    case UG_EXPR_NEGATE:
    case UG_EXPR_ABS:
        return change_sign(self, batch);
    case UG_EXPR_UNIFORM ... UG_EXPR_RANDINT:
        return draw(self, batch);
    case UG_EXPR_LESS ... UG_EXPR_UNEQUAL:
        compare(self, batch);
        return true;
    default:
        if (!ug_is_float(self->type))
            return integer_arithmetic(self, batch);
        real_arithmetic(self, batch);
        return true;
    }
}

const union ug_number *ug_expression_evaluate(node *expression, size_t first, size_t count,
                                              struct ug_error *err)
{
    return evaluate(expression, &(struct batch){first, count, NULL, err}) ? expression->values
                                                                          : NULL;
}
