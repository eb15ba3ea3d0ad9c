/* tests/reference/quick_forms.c: the quick forms of operations, against MPFR and the general paths.
 */
#include "reference/number/two_limbs.h"

#include "reference/number/function.h"
#include "reference/number/ieee.h"
#include "reference/number/system.h"
#include "reference/number/wide.h"
#include "tests/test.h"

enum { PRECISION = UG_TWO_LIMBS_PRECISION, PAIRS = 200000, CHAINS = 4000, CHAIN_LENGTH = 24 };

extern const struct ug_arith ug_ieee;

static const int functions[] = {UG_FN_ADD, UG_FN_SUB, UG_FN_MUL, UG_FN_DIV};

static uint64_t draw(void)
{
    static uint64_t count;
    uint64_t z = ++count * 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return z ^ z >> 31;
}

/* Ties and carries need long runs of equal bits. */
static uint64_t draw_limb(uint64_t like)
{
    uint64_t run = UINT64_MAX >> draw() % 64;
    uint64_t kinds[] = {
        0,      UINT64_MAX, run, ~run, run ^ run >> 1, like, like, like ^ (run ^ run >> 1),
        draw(), draw()};
    return kinds[draw() % UG_COUNT(kinds)];
}

static struct ug_two_limbs draw_number(struct ug_two_limbs like)
{
    int64_t apart = (int64_t)(draw() % (draw() % 2 ? 3 : 200));
    struct ug_two_limbs x = {draw_limb(like.high) | UG_TOP_BIT, draw_limb(like.low) & ~1ULL,
                             like.exponent + (draw() % 2 ? apart : -apart), draw() & UG_TOP_BIT};
    return draw() % 50 ? x : (struct ug_two_limbs){.exponent = x.exponent, x.sign};
}

static __mpfr_struct as_mpfr(struct ug_two_limbs x, mp_limb_t limbs[2])
{
    limbs[0] = x.low;
    limbs[1] = x.high;
    return (__mpfr_struct){PRECISION, x.sign ? -1 : 1, x.high ? x.exponent : __MPFR_EXP_ZERO,
                           limbs};
}

static void assert_as_mpfr(int fn, struct ug_two_limbs a, struct ug_two_limbs b,
                           struct ug_two_limbs got)
{
    mp_limb_t limbs[3][2];
    __mpfr_struct x[] = {as_mpfr(a, limbs[0]), as_mpfr(b, limbs[1]), as_mpfr(got, limbs[2])};
    MPFR_DECL_INIT(want, PRECISION);
    bool is_inexact = ug_function_exact(fn, want, (mpfr_srcptr[3]){&x[0], &x[1]});
    bool is_same = mpfr_zero_p(want)
                       ? !got.high && !got.low
                       : got.exponent == want->_mpfr_exp && got.low == want->_mpfr_d[0] &&
                             got.high == want->_mpfr_d[1];
    if (!is_same || !got.sign != !mpfr_signbit(want) || is_inexact != (got.beyond != 0))
        fail_msg("%s of %016lx%016lx p%ld and %016lx%016lx p%ld", ug_functions[fn].name, a.high,
                 a.low, a.exponent, b.high, b.low, b.exponent);
}

TEST(each_operation_gives_the_bits_of_mpfr)
{
    for (int pair = 0; pair < PAIRS; pair++) {
        struct ug_two_limbs a = draw_number((struct ug_two_limbs){0}), b = draw_number(a);
        assert_as_mpfr(UG_FN_ADD, a, b, ug_add_limbs(a, b));
        assert_as_mpfr(UG_FN_MUL, a, b, ug_multiply_limbs(a, b));
        if (b.high)
            assert_as_mpfr(UG_FN_DIV, a, b, ug_divide_limbs(a, b));
    }
}

struct system {
    struct ug_run run;
    struct ug_numbers *n;
    struct ug_cell values[2 * CHAIN_LENGTH];
};

static void open_system(struct system *system)
{
    static struct ug_place nowhere;
    static const struct ug_numbering program = {{&nowhere, 1}, CHAIN_LENGTH};
    static const struct ug_run_options options = {UG_SYSTEM_MPFR, .precision = PRECISION,
                                                  .tie_ulps = 4};
    *system = (struct system){0};
    system->n = ug_numbers_open(&program, &options, &system->run, NULL);
    ug_pool_begin_marking(&system->n->pool);
    assert_true(ug_pool_end_marking(&system->n->pool, 0) && ug_pool_take_share(&system->n->pool));
}

static struct ug_cell draw_cell(enum ug_type type)
{
    static const double values[] = {0,    1,     3,      0.1,      0.7,      1e-9,     1e-20, 1e-40,
                                    1e30, 1e300, 1e-310, 0x1.8p23, 0x1.8p52, INFINITY, NAN};
    static const ug_tag tags[] = {
        0, 0, UG_TAG_FLOAT, UG_TAG_LITERAL, UG_TAG_LITERAL, UG_TAG_LITERAL, UG_TAG_LOST};
    double value = values[draw() % (draw() % 4 ? 7 : UG_COUNT(values))];
    return (struct ug_cell){ug_nearest_bits(type, draw() % 2 ? value : -value),
                            tags[draw() % UG_COUNT(tags)]};
}

static void assert_same_value(struct system systems[2], enum ug_type type, size_t k)
{
    struct ug_cell cells[] = {systems[0].values[k], systems[1].values[k]};
    struct ug_wide x[2];
    assert_int_equal(cells[0].bits, cells[1].bits);
    assert_int_equal(ug_has_entry(cells[0].tag), ug_has_entry(cells[1].tag));
    for (int s = 0; s < 2; s++)
        ug_unpack(systems[s].n, type, cells[s], 0, 0, &x[s]);
    assert_memory_equal(&x[0].history, &x[1].history, sizeof x->history);
    bool is_regular = *(const mpfr_exp_t *)x->digits > __MPFR_EXP_INF;
    assert_memory_equal(x[0].digits, x[1].digits, (is_regular ? 3 : 1) * sizeof(uint64_t));
}

/* Each step takes earlier results, often the latest, so that there is cancellation of every depth.
 */
static void run_chain(struct system systems[2], enum ug_type type)
{
    size_t count = 0;
    for (; count < 4; count++)
        systems[0].values[count] = systems[1].values[count] = draw_cell(type);
    for (uint32_t id = 0; id < CHAIN_LENGTH; id++, count++) {
        struct ug_fpop op = {UG_FP_FUNCTION,        type,       type,
                             functions[draw() % 4], .count = 2, .id = id};
        size_t a = draw() % 2 ? count - 1 : draw() % count, b = draw() % count;
        for (int s = 0; s < 2; s++) {
            struct ug_numbers *n = systems[s].n;
            ug_binary *operate = s ? n->arith.quickly(n, &op) : ug_wide_apply_once;
            n->run->facts = (struct ug_run_facts){0};
            /* The first result from literals alone is left to the general path. */
            n->derived[id].text = id % 4 ? "1" : NULL;
            systems[s].values[count] = operate(n, &op, systems[s].values[a], systems[s].values[b]);
        }
        assert_same_value(systems, type, count);
        assert_int_equal(systems[0].run.facts.near_ties, systems[1].run.facts.near_ties);
        assert_int_equal(systems[0].run.facts.close_calls, systems[1].run.facts.close_calls);
        assert_int_equal(!systems[0].n->derived[id].text, !systems[1].n->derived[id].text);
    }
}

TEST(a_quick_form_leaves_what_the_general_one_does)
{
    for (int chain = 0; chain < CHAINS; chain++) {
        struct system systems[2];
        open_system(&systems[0]);
        open_system(&systems[1]);
        run_chain(systems, chain % 2 ? UG_FLOAT : UG_DOUBLE);
        assert_memory_equal(systems[0].run.activity.items, systems[1].run.activity.items,
                            CHAIN_LENGTH * sizeof(struct ug_activity));
        assert_memory_equal(systems[0].n->literal_uses.uses, systems[1].n->literal_uses.uses,
                            CHAIN_LENGTH);
        for (int s = 0; s < 2; s++) {
            ug_numbers_close(systems[s].n);
            ug_run_free(&systems[s].run);
        }
    }
}

static uint64_t draw_bits(enum ug_type type, uint64_t like)
{
    uint64_t bits =
        draw() % 4 ? like ^ draw_limb(0) >> (type == UG_FLOAT ? 36 : 5) : draw_limb(like);
    return draw() % 8 ? ug_truncate(bits ^ draw() << (type == UG_FLOAT ? 31 : 63), type)
                      : draw_cell(type).bits;
}

TEST(a_quick_direction_gives_the_bits_of_the_general_one)
{
    static struct ug_numbers n;
    static struct ug_run_options options;
    n.options = &options;
    for (int pair = 0; pair < 3 * PAIRS; pair++) {
        enum ug_type type = pair % 2 ? UG_FLOAT : UG_DOUBLE;
        struct ug_fpop op = {UG_FP_FUNCTION, type, type, functions[draw() % 4], .count = 2, true};
        uint64_t bits[3] = {draw_bits(type, ug_nearest_bits(type, 1))};
        bits[1] = draw_bits(type, bits[0]);
        options.direction = UG_TOWARD_ZERO + draw() % 3;
        uint64_t want = ug_ieee_result((struct ug_ieee_mode){options.direction}, &op, bits);
        uint64_t got =
            ug_ieee.quickly(&n, &op)(&n, &op, (struct ug_cell){bits[0]}, (struct ug_cell){bits[1]})
                .bits;
        if (got != want)
            fail_msg("%s of %lx and %lx in direction %d", ug_functions[op.mode].name, bits[0],
                     bits[1], options.direction);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_operation_gives_the_bits_of_mpfr),
        cmocka_unit_test(a_quick_form_leaves_what_the_general_one_does),
        cmocka_unit_test(a_quick_direction_gives_the_bits_of_the_general_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
