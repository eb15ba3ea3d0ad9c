/* reference/guest/mathematics.c: libm's functions with several results, or with complex numbers.
 * In a wide or directed run each is made of the number system's own. */
#include "reference/guest/arithmetic.h"
#include "reference/guest/call.h"
#include "reference/guest/shadow.h"
#include "reference/guest/survey.h"
#include "reference/number/function.h"

struct complex {
    struct ug_cell re, im;
};

static enum ug_type type_of(const struct ug_host_call *call)
{
    return ug_type_of_hook(call->x[0].type);
}

static struct ug_cell two(const struct ug_host_call *call, const char *function, struct ug_cell a,
                          struct ug_cell b)
{
    return ug_step(call->statement, function, type_of(call), a, b);
}

static struct ug_cell one(const struct ug_host_call *call, const char *function, struct ug_cell a)
{
    return two(call, function, a, a);
}

static struct ug_cell number(const struct ug_host_call *call, double value)
{
    return (struct ug_cell){ug_nearest_bits(type_of(call), value)};
}

static void store(const struct ug_host_call *call, uint32_t k, struct ug_cell cell)
{
    char *at = ug_pointer_in(&call->x[k]);
    if (call->x[0].type == UG_HOOK_LONG_DOUBLE)
        *(long double *)at = ug_double_of(cell.bits);
    else
        memcpy(at, &cell.bits, ug_types[type_of(call)].size);
    ug_shadow_store(at, ug_size_of_hook(call->x[0].type), cell);
}

/* Whether it is to be made again, of functions that round. */
static bool is_redone(const struct ug_host_call *call)
{
    ug_note_operation(UG_FN_SIN, type_of(call), type_of(call));
    return ug_guest.is_wide || (ug_guest.is_directed && call->x->type <= UG_HOOK_DOUBLE);
}

static void after_sincos(const struct ug_host_call *call)
{
    struct ug_cell x = ug_cell_in(call->x);
    for (uint32_t k = 1; k <= 2; k++)
        store(call, k,
              is_redone(call) ? one(call, k == 1 ? "sin" : "cos", x)
                              : (struct ug_cell){
                                    ug_shadow_value(ug_pointer_in(&call->x[k]), call->x->type).bits,
                                    ug_surveyed(x.tag)});
}

/* In a survey a result comes from the GPU if an operand does. */
static bool only_follows(const struct ug_host_call *call)
{
    for (uint32_t k = 0; !ug_guest.is_wide && k < call->count; k++)
        if (ug_surveyed(call->x[k].tag))
            call->result[0].tag = call->result[1].tag = call->x[k].tag;
    return !ug_guest.is_wide;
}

static void after_modf(const struct ug_host_call *call)
{
    if (only_follows(call))
        return;
    struct ug_cell whole = one(call, "trunc", ug_cell_in(call->x));
    store(call, 1, whole);
    ug_put_cell(call->result, two(call, "sub", ug_cell_in(call->x), whole));
}

static void after_frexp(const struct ug_host_call *call)
{
    if (only_follows(call))
        return;
    int exponent = *(const int *)ug_pointer_in(&call->x[1]);
    ug_put_cell(call->result, two(call, "ldexp", ug_cell_in(call->x), number(call, -exponent)));
}

static struct complex operand(const struct ug_host_call *call, uint32_t k)
{
    return (struct complex){ug_cell_in(&call->x[2 * k]), ug_cell_in(&call->x[2 * k + 1])};
}

static struct complex polar(const struct ug_host_call *call, struct ug_cell size,
                            struct ug_cell angle)
{
    return (struct complex){two(call, "mul", size, one(call, "cos", angle)),
                            two(call, "mul", size, one(call, "sin", angle))};
}

static struct complex logarithm(const struct ug_host_call *call, struct complex z)
{
    return (struct complex){one(call, "log", two(call, "hypot", z.re, z.im)),
                            two(call, "atan2", z.im, z.re)};
}

static struct complex power(const struct ug_host_call *call, struct complex z, struct complex w)
{
    if (ug_value_of(type_of(call), z.re.bits) == 0 && ug_value_of(type_of(call), z.im.bits) == 0)
        return (struct complex){ug_cell_in(&call->result[0]), ug_cell_in(&call->result[1])};
    z = logarithm(call, z);
    struct ug_cell size =
        two(call, "sub", two(call, "mul", z.re, w.re), two(call, "mul", z.im, w.im));
    return polar(call, one(call, "exp", size),
                 two(call, "add", two(call, "mul", z.re, w.im), two(call, "mul", z.im, w.re)));
}

/* f(a + ib) = f(a) g(b) + i h(a) k(b), with the last negated for the cosine. */
static struct complex product_form(const struct ug_host_call *call, const char *const names[4],
                                   struct complex z)
{
    return (struct complex){two(call, "mul", one(call, names[0], z.re), one(call, names[1], z.im)),
                            two(call, "mul", one(call, names[2], z.re), one(call, names[3], z.im))};
}

enum { ABS, ARG, EXPI, EXP, LOG, SQRT, POW, SIN, COS, SINH, COSH };

static struct complex evaluate(const struct ug_host_call *call)
{
    static const char *const forms[][4] = {{"sin", "cosh", "cos", "sinh"},
                                           {"cos", "cosh", "sin", "sinh"},
                                           {"sinh", "cos", "cosh", "sin"},
                                           {"cosh", "cos", "sinh", "sin"}};
    if (call->variant == EXPI)
        return polar(call, number(call, 1), ug_cell_in(call->x));
    struct complex z = operand(call, 0);
    switch (call->variant) {
    case ABS:
        return (struct complex){two(call, "hypot", z.re, z.im)};
    case ARG:
        return (struct complex){two(call, "atan2", z.im, z.re)};
    case EXP:
        return polar(call, one(call, "exp", z.re), z.im);
    case LOG:
        return logarithm(call, z);
    case SQRT:
        return polar(call, one(call, "sqrt", two(call, "hypot", z.re, z.im)),
                     two(call, "div", two(call, "atan2", z.im, z.re), number(call, 2)));
    case POW:
        return power(call, z, operand(call, 1));
    default:
        z = product_form(call, forms[call->variant - SIN], z);
        return (struct complex){z.re, call->variant == COS ? one(call, "neg", z.im) : z.im};
    }
}

static void after_complex(const struct ug_host_call *call)
{
    if (call->variant == ABS && ug_guest.brief.surveys) {
        call->result->tag = ug_survey_magnitude(call->x[0].tag, call->x[1].tag);
    } else if (is_redone(call) || !only_follows(call)) {
        struct complex result = evaluate(call);
        ug_put_cell(&call->result[0], result.re);
        ug_put_cell(&call->result[1], result.im);
    }
}

const struct ug_known_call ug_mathematical_calls[] = {
    {"sincos sincosf sincosl", NULL, after_sincos, 0, 3},
    {"modf modff modfl", NULL, after_modf, 0, 2},
    {"frexp frexpf frexpl", NULL, after_frexp, 0, 2},
    {"cabs cabsf cabsl", NULL, after_complex, ABS, 2},
    {"carg cargf cargl", NULL, after_complex, ARG, 2},
    {"cexpi cexpif cexpil", NULL, after_complex, EXPI, 1},
    {"cexp cexpf cexpl", NULL, after_complex, EXP, 2},
    {"clog clogf clogl", NULL, after_complex, LOG, 2},
    {"csqrt csqrtf csqrtl", NULL, after_complex, SQRT, 2},
    {"cpow cpowf cpowl", NULL, after_complex, POW, 4},
    {"csin csinf csinl", NULL, after_complex, SIN, 2},
    {"ccos ccosf ccosl", NULL, after_complex, COS, 2},
    {"csinh csinhf csinhl", NULL, after_complex, SINH, 2},
    {"ccosh ccoshf ccoshl", NULL, after_complex, COSH, 2},
    {0},
};
