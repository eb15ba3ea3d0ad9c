#include "gpu/unit/constant.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* Beyond the highest precision of any run, with room for cancellation. */
enum { EXACT_BITS = 4096 + 256, AGREEING_BITS = 4096 };

static const struct operation {
    const char *names; /* each function also with the suffix f or l, or Fortran's prefix d */
    int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
} operations[] = {
    {"+", .binary = mpfr_add},
    {"-", mpfr_neg, mpfr_sub},
    {"*", .binary = mpfr_mul},
    {"/", .binary = mpfr_div},
    {"** pow", .binary = mpfr_pow},
    {"atan2", .binary = mpfr_atan2},
    {"sqrt", mpfr_sqrt},
    {"cbrt", mpfr_cbrt},
    {"fabs abs", mpfr_abs},
    {"exp", mpfr_exp},
    {"exp2", mpfr_exp2},
    {"log alog", mpfr_log},
    {"log2", mpfr_log2},
    {"log10 alog10", mpfr_log10},
    {"sin", mpfr_sin},
    {"cos", mpfr_cos},
    {"tan", mpfr_tan},
    {"asin", mpfr_asin},
    {"acos", mpfr_acos},
    {"atan", mpfr_atan},
    {"sinh", mpfr_sinh},
    {"cosh", mpfr_cosh},
    {"tanh", mpfr_tanh},
};

static const struct ug_folded unknown = {0};

static mpfr_ptr new_number(struct ug_arena *arena, mpfr_prec_t bits)
{
    mpfr_ptr x = UG_NEW(arena, __mpfr_struct, 1);
    void *digits = ug_alloc(arena, mpfr_custom_get_size(bits));
    mpfr_custom_init_set(x, MPFR_ZERO_KIND, 0, bits, digits);
    return x;
}

static mpfr_srcptr as_number(struct ug_arena *arena, double value)
{
    mpfr_ptr x = new_number(arena, DBL_MANT_DIG);
    mpfr_set_d(x, value, MPFR_RNDN);
    return x;
}

static mpfr_srcptr exact_of(struct ug_arena *arena, struct ug_folded x)
{
    if (x.exact || !x.text)
        return x.exact ? x.exact : as_number(arena, x.rounded);
    mpfr_ptr read = new_number(arena, EXACT_BITS);
    mpfr_strtofr(read, x.text, NULL, 0, MPFR_RNDN);
    mpfr_setsign(read, read, x.rounded < 0, MPFR_RNDN);
    return read;
}

static struct ug_folded if_finite(struct ug_folded x)
{
    bool is_whole = x.type != UG_AS_INTEGER || fabs(x.rounded) <= 0x1p53;
    return isfinite(x.rounded) && is_whole && (!x.exact || mpfr_number_p(x.exact)) ? x : unknown;
}

struct ug_folded ug_fold_literal(struct ug_arena *arena, const char *text, bool is_float)
{
    if (strchr(text, '\'')) {
        struct ug_writer digits = {arena};
        for (; *text; text++)
            ug_put_bytes(&digits, text, *text != '\'');
        text = ug_written(&digits);
    }
    char *suffix;
    double value = is_float ? strtod(text, &suffix) : (double)strtoull(text, &suffix, 0);
    if (!is_float)
        return suffix[strspn(suffix, "uUlL")] ? unknown
                                              : if_finite((struct ug_folded){UG_AS_INTEGER, value});
    return if_finite(ug_listed(suffix, "f F")
                         ? (struct ug_folded){UG_AS_FLOAT, strtof(text, NULL), text}
                         : (struct ug_folded){UG_AS_DOUBLE, value, text});
}

struct ug_folded ug_fold_cast(struct ug_arena *arena, struct ug_folded x,
                              enum ug_constant_type type)
{
    if (!x.type || !type)
        return unknown;
    if (type == UG_AS_INTEGER)
        return if_finite((struct ug_folded){type, trunc(x.rounded)});
    double rounded = type == UG_AS_FLOAT ? (float)x.rounded : x.rounded;
    if (!x.text && rounded != x.rounded)
        x.exact = exact_of(arena, x);
    return if_finite((struct ug_folded){type, rounded, x.text, x.exact});
}

static struct ug_folded fold_integers(const char *operation, double a, double b)
{
    double value = strcmp(operation, "**") == 0  ? trunc(pow(a, b))
                   : *operation == '+'           ? a + b
                   : *operation == '-'           ? a - b
                   : *operation == '*'           ? a * b
                   : *operation == '/'           ? (a - fmod(a, b)) / b
                   : *operation == '%'           ? fmod(a, b)
                   : *operation == '<' && b >= 0 ? a * exp2(b)
                                                 : NAN;
    return if_finite((struct ug_folded){UG_AS_INTEGER, value});
}

/* `type` is set if the name says it. */
static const struct operation *operation_named(struct ug_arena *arena, const char *name,
                                               enum ug_constant_type *type)
{
    const char *stem = ug_strndup(arena, name, strlen(name) - 1);
    for (const struct operation *row = operations; row < operations + UG_COUNT(operations); row++) {
        if (ug_listed(name, row->names))
            return row;
        bool is_float = ug_ends_with(name, "f");
        if ((*name == 'd' && ug_listed(name + 1, row->names)) ||
            ((is_float || ug_ends_with(name, "l")) && ug_listed(stem, row->names))) {
            *type = is_float ? UG_AS_FLOAT : UG_AS_DOUBLE;
            return row;
        }
    }
    return NULL;
}

static mpfr_srcptr apply(struct ug_arena *arena, const struct operation *row, mpfr_prec_t bits,
                         mpfr_srcptr a, mpfr_srcptr b)
{
    mpfr_ptr result = new_number(arena, bits);
    if (b)
        row->binary(result, a, b, MPFR_RNDN);
    else
        row->unary(result, a, MPFR_RNDN);
    return result;
}

struct ug_folded ug_fold(struct ug_arena *arena, const char *operation, const struct ug_folded *x,
                         size_t count)
{
    if (!count || !x[0].type || !x[count - 1].type)
        return unknown;
    enum ug_constant_type type = UG_MAX(x[0].type, x[count - 1].type);
    if (type == UG_AS_INTEGER && strchr("+-*/%<", *operation))
        return fold_integers(operation, count == 1 ? 0 : x[0].rounded, x[count - 1].rounded);
    if (count == 1 && *operation == '-' && !x->exact) /* tables are full of these */
        return (struct ug_folded){type, -x->rounded, x->text};
    type = type == UG_AS_INTEGER ? UG_AS_DOUBLE : type;
    const struct operation *row = operation_named(arena, operation, &type);
    struct ug_folded a = ug_fold_cast(arena, x[0], type),
                     b = ug_fold_cast(arena, x[count - 1], type);
    if (!row || (count == 1 ? !row->unary : !row->binary) || !a.type || !b.type)
        return unknown;
    mpfr_srcptr rounded =
        apply(arena, row, type == UG_AS_FLOAT ? FLT_MANT_DIG : DBL_MANT_DIG,
              as_number(arena, a.rounded), count == 1 ? NULL : as_number(arena, b.rounded));
    struct ug_folded result = {UG_AS_DOUBLE, mpfr_get_d(rounded, MPFR_RNDN)};
    if (isfinite(result.rounded))
        result.exact = apply(arena, row, EXACT_BITS, exact_of(arena, a),
                             count == 1 ? NULL : exact_of(arena, b));
    return ug_fold_cast(arena, if_finite(result), type);
}

static bool agree(struct ug_arena *arena, mpfr_srcptr a, mpfr_srcptr b)
{
    mpfr_ptr gap = new_number(arena, DBL_MANT_DIG);
    mpfr_sub(gap, a, b, MPFR_RNDN);
    return mpfr_zero_p(gap) ||
           (mpfr_regular_p(a) && mpfr_get_exp(gap) < mpfr_get_exp(a) - AGREEING_BITS);
}

const char *ug_meaning_of(struct ug_arena *arena, struct ug_folded x)
{
    bool is_float = x.type == UG_AS_FLOAT;
    if (x.rounded == 0 || (!x.text && !x.exact))
        return NULL;
    mpfr_ptr exact = new_number(arena, EXACT_BITS);
    mpfr_abs(exact, exact_of(arena, x), MPFR_RNDN);
    if (agree(arena, exact, as_number(arena, fabs(x.rounded))))
        return NULL;
    /* Bits such as those of 0.5 are too common to mean anything else. */
    const char *decimal = ug_format(arena, "%.*e", is_float ? 3 : 11, fabs(x.rounded));
    if ((is_float ? strtof(decimal, NULL) : strtod(decimal, NULL)) == fabs(x.rounded) &&
        !agree(arena, exact, exact_of(arena, (struct ug_folded){.text = decimal})))
        return NULL;
    if (x.text) /* as it is written, since the verdict counts its digits */
        return ug_format(arena, "%.*s%s",
                         (int)(strlen(x.text) - !!strchr("fFlL", strchr(x.text, '\0')[-1])), x.text,
                         is_float ? "f" : "");
    size_t size = (size_t)mpfr_snprintf(NULL, 0, "%Ra", exact) + sizeof "f";
    char *text = ug_alloc(arena, size);
    mpfr_snprintf(text, size, "%Ra%s", exact, is_float ? "f" : "");
    return text;
}
