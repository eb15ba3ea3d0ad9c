/* tests/ptx/fast.c: every fast form gives what its plain twin gives. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "reference/exec/frame.h"
#include "reference/number/function.h"
#include "reference/number/ieee.h"
#include "reference/ptx/program.h"
#include "tests/ptx/text.h"
#include "tests/test.h"

enum { RANDOM_TRIALS = 2000 };

/* As the interpreter sees it: a, b and c are in the order that layout gave them. */
static bool fast_result(const struct ug_insn *insn, uint64_t a, uint64_t b, uint64_t c,
                        uint64_t *result)
{
    int mode = insn->mode;
    switch (insn->fast) {
#define CASE(form, operation, condition, expression)                                               \
    case UG_FAST_##form:                                                                           \
        *result = (expression);                                                                    \
        return true;
        UG_FAST_INTEGER_FORMS(CASE)
        UG_FAST_FLOAT_FORMS(CASE)
    }
    return false;
}

static uint64_t plain_result(const struct ug_insn *insn, const uint64_t x[4])
{
    if (ug_op_is(insn, UG_ON_INTEGERS))
        return ug_integer_result(insn, x);
    if (ug_op_is(insn, UG_ON_FLOATS)) {
        struct ug_fpop op = ug_fpop_of(insn);
        return ug_ieee_result((struct ug_ieee_mode){0}, &op, x);
    }
    if (insn->op == UG_OP_EXTRACT)
        return ug_truncate(x[0] >> 8 * insn->mode, insn->type);
    return x[insn->op == UG_OP_SELECT && !x[2]];
}

/* The type of source k, or of as much of it as the decoder lets through. */
static enum ug_type source_type(const struct ug_insn *insn, int k)
{
    if (insn->op == UG_OP_INDEX)
        return k == 1 ? insn->from : UG_UINT64;
    if (insn->op == UG_OP_MOV || insn->op == UG_OP_EXTRACT)
        return UG_UINT64;
    if (k == 1 && (insn->op == UG_OP_SHL || insn->op == UG_OP_SHR))
        return UG_UINT32;
    return insn->op == UG_OP_RESIZE || ug_op_is(insn, UG_ON_FLOATS) ? insn->from : insn->type;
}

static void compare(const struct ug_insn *insn, const uint64_t bits[3])
{
    uint64_t x[4] = {0}, fast;
    for (int k = 0; k < 3; k++)
        x[k] = ug_truncate(bits[k], source_type(insn, k));
    x[2] &= insn->op == UG_OP_INDEX ? 63 : UINT64_MAX;
    bool swapped = insn->src_count > 1 && insn->a != ug_sources(insn)[0];
    assert_true(fast_result(insn, x[swapped], x[!swapped], x[2], &fast));
    uint64_t plain = plain_result(insn, x);
    bool both_nan = insn->op == UG_OP_FLOAT && fast == ug_truncate(fast, insn->type) &&
                    isnan(ug_decode(insn->type, fast)) && isnan(ug_decode(insn->type, plain));
    if (fast != plain && !both_nan)
        fail_msg("%s.%s in mode %d of %#" PRIx64 ", %#" PRIx64 ", %#" PRIx64 " is %#" PRIx64
                 ", and not %#" PRIx64,
                 ug_ops[insn->op].name, ug_types[insn->type].name, insn->mode, x[0], x[1], x[2],
                 plain, fast);
}

static void compare_on_many_operands(const struct ug_insn *insn)
{
    /* Small counts, the ends of the integer types, and the edges of float and of double. */
    static const uint64_t edges[] = {0,
                                     1,
                                     2,
                                     3,
                                     31,
                                     32,
                                     33,
                                     63,
                                     64,
                                     65,
                                     0x7fff,
                                     0x8000,
                                     INT32_MAX,
                                     1U << 31,
                                     UINT32_MAX - 1,
                                     UINT32_MAX,
                                     1ULL << 32,
                                     INT64_MAX,
                                     1ULL << 63,
                                     UINT64_MAX,
                                     0x7fffff,
                                     0x800000,
                                     0x1000001,
                                     0x3f800000,
                                     0xbf800001,
                                     0x7f7fffff,
                                     0x7f800000,
                                     0xff800000,
                                     0xfffffffffffff,
                                     1ULL << 52,
                                     0x3ff0000010000000,
                                     0xbff0000000000001,
                                     0x36a0000000000000,
                                     0x47effffff0000000,
                                     0x7fefffffffffffff,
                                     0x7ffULL << 52,
                                     0xfffULL << 52};
    const size_t count = UG_COUNT(edges);
    for (size_t n = 0; n < count * count * (insn->src_count > 2 ? count : 1); n++)
        compare(insn,
                (uint64_t[]){edges[n % count], edges[n / count % count], edges[n / count / count]});
    unsigned short seed[3] = {1, 2, 3};
    for (int trial = 0; trial < RANDOM_TRIALS; trial++) {
        uint64_t x[3];
        for (int k = 0; k < 3; k++) {
            x[k] = (uint64_t)jrand48(seed) << 32;
            x[k] |= (uint32_t)jrand48(seed);
            x[k] >>= trial % 2 ? nrand48(seed) % 64 : 0;
        }
        compare(insn, x);
    }
}

static bool seen[UG_FAST_WIDE];

/* The form is chosen by the decoder, so that the rows' conditions are tested too. */
static void try_instructions(const char *code)
{
    struct ug_arena arena = {0};
    struct ug_error err;
    const char *ptx = ug_format(&arena,
                                ".entry k() { .reg .b64 a, b, c, d, e; ld.v2.b64 {a, b}, "
                                "[0]; ld.b64 c, [0]; %s; st.b64 [0], d; }",
                                code);
    /* Without the passes a form keeps its own spelling, and with them it may become another. */
    for (int optimised = 0; optimised < 2; optimised++) {
        struct ug_pass_options passes = {.leave_out = optimised ? NULL : "all"};
        const struct ug_function *kernel = ug_unit_kernel(
            ug_program_of_units(&arena, unit_of_text(&arena, ptx, false), passes, &err), NULL, "k");
        UG_EACH (insn, kernel->laid_out.code) {
            assert_int_not_equal(insn->op, UG_OP_UNSUPPORTED);
            bool is_routine = insn->op == UG_OP_MOV || insn->op == UG_OP_EXTRACT;
            if (insn->fast && ug_op_is(insn, UG_PURE) && !(is_routine && seen[insn->fast]))
                compare_on_many_operands(insn);
            seen[insn->fast] = true;
        }
    }
    ug_arena_free(&arena);
}

/* Each format takes one type. */
static void try_each(const char *const *formats, const char *const *types)
{
    for (; *formats; formats++)
        for (const char *const *type = types; *type; type++) {
            char code[128];
            snprintf(code, sizeof code, *formats, *type);
            try_instructions(code);
        }
}
#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

TEST(every_fast_form_gives_the_plain_result)
{
    const char *const *comparisons =
        LIST("setp.eq.%s d, a, b", "setp.ne.%s d, a, b", "setp.lt.%s d, a, b", "setp.le.%s d, a, b",
             "setp.gt.%s d, a, b", "setp.ge.%s d, a, b");
    const char *const *shared = LIST(
        "add.%s d, a, b", "sub.%s d, a, b", "mul.%s d, a, b", "mad.%s d, a, b, c", "div.%s d, a, b",
        "min.%s d, a, b", "max.%s d, a, b", "abs.%s d, a", "neg.%s d, a", "selp.%s d, a, b, c",
        "cvt.rn.f32.%s d, a", "cvt.rn.f64.%s d, a", "cvt.rzi.s64.%s d, a");
    const char *const *integers = LIST("s16", "u16", "s32", "u32", "s64", "u64"), *const *floats =
                                                                                      LIST("f16",
                                                                                           "f32",
                                                                                           "f64");
    try_each(comparisons, integers);
    try_each(comparisons, floats);
    try_each(shared, integers);
    try_each(shared, floats);
    try_each(LIST("rem.%s d, a, b", "and.%s d, a, b", "or.%s d, a, b", "xor.%s d, a, b",
                  "shl.%s d, a, b", "shr.%s d, a, b"),
             integers);
    try_each(LIST("mul.wide.%s e, a, 8; add.s64 d, b, e", "add.sat.%s d, a, b"),
             LIST("s16", "u16", "s32", "u32"));
    try_each(LIST("sqrt.rn.%s d, a", "setp.ltu.%s d, a, b", "setp.nan.%s d, a, b",
                  "add.rz.%s d, a, b", "mul.ftz.%s d, a, b"),
             floats);
#define EXPECT(form, ...)                                                                          \
    if (!seen[UG_FAST_##form])                                                                     \
        fail_msg("nothing here takes the form %s", #form);
    UG_FAST_INTEGER_FORMS(EXPECT)
    UG_FAST_FLOAT_FORMS(EXPECT)
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_fast_form_gives_the_plain_result)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
