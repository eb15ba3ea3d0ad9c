#include <float.h>
#include <limits.h>
#include <math.h>

#include "harness/case/draw.h"
#include "tests/case/loading.h"

enum { COUNT = 600 }; /* more than two batches */

static const char *case_for(struct folder *folder, const char *type, size_t count, const char *fill)
{
    return ug_format(&folder->arena,
                     "params: {n: 7, big: 5000000000, h: 0.1f, x: 0.1}\n"
                     "buffers: {u: {type: %s, count: %zu, fill: \"%s\"}}\n" PORT CHECK,
                     type, count, fill);
}

static const void *fill(struct folder *folder, const char *type, size_t count, const char *text)
{
    return values_of(load(folder, case_for(folder, type, count, text)), UG_PORT, 0);
}

/* The C compiler is the judge: the same text is compiled here and parsed there. */
#define AS_IN_C(type, ...)                                                                         \
    do {                                                                                           \
        const type *got = fill(*state, #type, COUNT, #__VA_ARGS__);                                \
        for (long i = 0; i < COUNT; i++)                                                           \
            if (got[i] != (type)(__VA_ARGS__))                                                     \
                fail_msg("%s is %.17g at %ld", #__VA_ARGS__, (double)got[i], i);                   \
    } while (0)

static const int n = 7;
static const long big = 5000000000;
static const float h = 0.1f;
static const double x = 0.1;

#pragma GCC diagnostic ignored "-Wparentheses"
#pragma GCC diagnostic ignored "-Wsign-compare"
// NOLINTBEGIN(bugprone-*, performance-type-promotion-in-math-fn): these are the traps under test

TEST(integer_expressions_have_the_value_that_c_gives_them)
{
    AS_IN_C(int64_t, (i - 300) / n + (i - 300) % n * 1000);
    AS_IN_C(int64_t, 1 + i << 2 | i & 5 ^ 3);
    AS_IN_C(int64_t, i<5 == i> 300 ? -i : i % 2 ? ~i : !i);
    AS_IN_C(int64_t, i > 3 && i < 9 || i == 400);
    AS_IN_C(int64_t, big * i - (-i >> 3));
    AS_IN_C(int64_t, ((int)i - 300 < 5u) + (i - 300 < 5u) * 2 + (i - 300 < 5ul) * 4);
    AS_IN_C(int64_t, (unsigned)i * 2654435761u >> 7);
    AS_IN_C(int64_t, (unsigned char)i + (signed char)i + (short)(i * 200) + 010 + 0xffffffff);
    AS_IN_C(uint64_t, (i + 1) * 0x9e3779b97f4a7c15 / 3 + sizeof(float));
    AS_IN_C(int8_t, i);
    AS_IN_C(int, (i - 300) * 0.37);
    AS_IN_C(int, labs(i - 9) + INT_MAX / 2);
}

TEST(float_expressions_round_where_c_rounds_them)
{
    AS_IN_C(double, i / n + i / (double)n + 1 / 2);
    AS_IN_C(double, h *i + 1 / 3.0f);
    AS_IN_C(double, h *i + x - .5e-3 + 0x1.8p-3);
    AS_IN_C(double, (float)(big + i) - big);
    AS_IN_C(double, i % 2 ? h : n);
    AS_IN_C(double, sinf(h * i) + cos(2 * M_PI * i / n));
    AS_IN_C(double, pow(x, i % 9) + fma(x, i, -h) + ldexp(1, i - 300) + lround(x * i));
    AS_IN_C(float, exp(-x * i) * FLT_MIN + DBL_EPSILON);
}

TEST(a_branch_that_is_not_taken_cannot_fail)
{
    AS_IN_C(int, i % 3 ? 100 / (i % 3) : -1);
    AS_IN_C(int, i == 0 || 1000 / i > 9);
}
// NOLINTEND(bugprone-*, performance-type-promotion-in-math-fn)

TEST(a_fill_is_rounded_once)
{
    /* Through float, both would first land on the tie, and then go to the even neighbour. */
    assert_int_equal(*(const uint16_t *)fill(*state, "half", 1, "1 + 0x1p-11 + 0x1p-40"), 0x3c01);
    assert_int_equal(*(const uint16_t *)fill(*state, "bfloat16", 1, "(1L << 62) + (1L << 54) + 1"),
                     0x5e81);
}

TEST(a_fill_reads_the_earlier_elements_of_its_buffer)
{
    const char *text = "params: {n: 600}\nsmall: {n: 300}\nbuffers:\n"
                       "  len: {type: int, count: n, fill: i}\n"
                       "  u: {type: int, original_type: long, count: n + 1,"
                       " fill: \"i == 0 ? 0 : u[i - 1] + len[i - 1]\"}\n" PORT ORIGINAL CHECK;
    for (int small = 0; small < 2; small++) {
        const struct ug_case *loaded =
            load_as(*state, text, (struct ug_case_choice){.small = small});
        const int *port = values_of(loaded, UG_PORT, 1);
        const long *original = values_of(loaded, UG_ORIGINAL, 1);
        for (int i = 0; i <= (small ? 300 : 600); i++)
            assert_true(port[i] == i * (i - 1) / 2 && original[i] == port[i]);
    }
}

TEST(a_field_reads_the_earlier_elements_of_any_field)
{
    const char *text = "buffers:\n  u:\n    count: 600\n    type: int\n    fields:\n"
                       "      id: {fill: i}\n"
                       "      start: {fill: \"i ? u[i - 1].start + u[i - 1].len : u[599].id\"}\n"
                       "      len: {fill: \"u[i].start >= 599 ? i : -1\"}\n"
                       "      last: {fill: \"u[599].len\"}\n" PORT CHECK;
    const int(*rows)[4] = values_of(load(*state, text), UG_PORT, 0);
    for (int i = 0; i < COUNT; i++)
        assert_memory_equal(rows[i], ((int[]){i, 599 + i * (i - 1) / 2, i, 599}), sizeof *rows);
    struct ug_error err;
    assert_null(try_load(*state,
                         "buffers: {u: {count: 2, type: int, fields: {a: {fill: \"u[i].b\"}, "
                         "b: {fill: 1}}}}\n" PORT CHECK,
                         (struct ug_case_choice){0}, &err));
    assert_says(&err, "fields.a.fill: at i = 0, u[0].b is read before it is filled");
}

TEST(what_c_leaves_undefined_is_refused)
{
    static const char *const rows[][2] = {
        {"1 / (i - 300)", "at i = 300, integer division by zero"},
        {"n * 1000000000", "overflows int"},
        {"big * big", "overflows long"},
        {"1 << i", "at i = 32, a shift by 32 bits"},
        {"1e10", "1e+10 does not fit int"},
        {"sqrt(-1)", "nan does not fit int"},
        {"i ^ 2.0", "for a power, use pow"},
        {"x % 2", "use fmod"},
        {"unifrom(0, 1)", "did you mean 'uniform'?"},
        {"bigg", "did you mean 'big'?"},
        {"pow(2)", "pow takes 2 arguments, not 1"},
        {"randint(3, 3)", "the end is excluded"},
        {"loguniform(0, 1)", "bounds above 0"},
        {"u[i - 1]", "at i = 0, u[-1] is out of range"},
        {"i < 300 ? 1 : u[i]", "at i = 300, u[300] is read before it is filled"},
        {"u[5]", "at i = 0, u[5] is read before it is filled"},
        {"(1 + 2", "expected ')'"},
        {"2 n", "expected an operator before 'n'"},
        {"1.2.3", "is not a number"},
    };
    for (size_t k = 0; k < UG_COUNT(rows); k++) {
        struct ug_error err;
        assert_null(try_load(*state, case_for(*state, "int", COUNT, rows[k][0]),
                             (struct ug_case_choice){0}, &err));
        assert_says(&err, rows[k][1]);
        assert_int_equal(err.line, 2);
    }
}

TEST(an_expression_past_its_limits_is_refused)
{
    static const char *const rows[][2] = {
        {"((", "nested deeper"}, {"--", "nested deeper"}, {"1+", "longer than the limit"}};
    for (size_t k = 0; k < UG_COUNT(rows); k++) {
        char text[20001] = "";
        for (size_t at = 0; at + 1 < sizeof text; at++)
            text[at] = rows[k][0][at % 2];
        struct ug_error err;
        assert_null(
            try_load(*state, case_for(*state, "int", 1, text), (struct ug_case_choice){0}, &err));
        assert_says(&err, rows[k][1]);
    }
}

/* Mean and variance within about five standard errors. */
TEST(draws_have_their_distributions)
{
    enum { DRAWS = 40000 };
    static const struct {
        const char *text;
        double low, high, mean, variance;
    } rows[] = {
        {"uniform(2, 8)", 2, 8, 5, 3},
        {"normal(3, 2)", -INFINITY, INFINITY, 3, 4},
        {"log10(loguniform(1e-30, 1e30))", -30, 30, 0, 300},
        {"randint(-1, 2)", -1, 1, 0, 2.0 / 3},
        {"uniform(0, 1) - uniform(0, 1)", -1, 1, 0, 1.0 / 6},
    };
    for (size_t k = 0; k < UG_COUNT(rows); k++) {
        const double *values = fill(*state, "double", DRAWS, rows[k].text);
        double mean = 0, variance = 0;
        for (size_t i = 0; i < DRAWS; i++) {
            assert_true(values[i] >= rows[k].low && values[i] <= rows[k].high);
            mean += values[i] / DRAWS;
            variance += pow(values[i] - rows[k].mean, 2) / DRAWS;
        }
        assert_true(fabs(mean - rows[k].mean) < 5 * sqrt(rows[k].variance / DRAWS));
        assert_true(fabs(variance / rows[k].variance - 1) < 0.04);
    }
}

/* Philox4x64-10's published answer for a key and counter of zeros begins 16554d9eca36314c. */
TEST(draws_are_the_same_on_every_machine)
{
    assert_true(ug_draw_uniform(&(struct ug_draw){0}, 0, 0x1p53) == (0x16554d9eca36314c >> 11));
    assert_int_equal(ug_draw_stream("a"), 0xaf63dc4c8601ec8c);
}

TEST(a_draw_depends_on_the_seed_the_buffer_and_the_index_alone)
{
#define DRAWN(name, count) name ": {type: double, count: " count ", fill: \"normal(0, 1)\"}"
    const char *alone = "buffers: {" DRAWN("u", "300") "}\n" PORT CHECK;
    const double *u = values_of(load(*state, alone), UG_PORT, 0);
    const struct ug_case *more =
        load(*state, "buffers: {" DRAWN("v", "300") ", " DRAWN("u", "900") "}\n" PORT CHECK);
    const struct ug_case *reseeded =
        load_as(*state, alone, (struct ug_case_choice){.has_seed = true, .seed = 2});
    assert_memory_equal(u, values_of(more, UG_PORT, 1), 300 * sizeof *u);
    assert_memory_not_equal(u, values_of(more, UG_PORT, 0), sizeof *u);
    assert_memory_not_equal(u, values_of(reseeded, UG_PORT, 0), sizeof *u);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integer_expressions_have_the_value_that_c_gives_them),
        cmocka_unit_test(float_expressions_round_where_c_rounds_them),
        cmocka_unit_test(a_branch_that_is_not_taken_cannot_fail),
        cmocka_unit_test(a_fill_is_rounded_once),
        cmocka_unit_test(a_fill_reads_the_earlier_elements_of_its_buffer),
        cmocka_unit_test(a_field_reads_the_earlier_elements_of_any_field),
        cmocka_unit_test(what_c_leaves_undefined_is_refused),
        cmocka_unit_test(an_expression_past_its_limits_is_refused),
        cmocka_unit_test(draws_have_their_distributions),
        cmocka_unit_test(draws_are_the_same_on_every_machine),
        cmocka_unit_test(a_draw_depends_on_the_seed_the_buffer_and_the_index_alone),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
