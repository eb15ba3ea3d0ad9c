/* tests/units/numbers.c: the numbers that a unit lists, in each language, and the unit's file. */
#include <math.h>

#include "reference/number/fpop.h"
#include "reference/number/spellings.h"
#include "tests/units/described.h"

/* "LINE:TEXT ..." for the literals that the source spells. */
static const char *spelled(struct folder *folder, struct ug_units units)
{
    struct ug_writer all = {&folder->arena};
    UG_EACH (literal, units.items->analysis.literals)
        if (literal->folded == 0)
            ug_putf(&all, "%s%d:%s", all.length ? " " : "", literal->place.line, literal->text);
    return ug_written(&all);
}

/* Whether the constant `rounded` means numerator / denominator, times pi to the power. */
static bool means(struct folder *folder, struct ug_units units, enum ug_type type, double rounded,
                  long numerator, long denominator, unsigned power)
{
    const struct ug_lifted *lifted = &units.items->analysis;
    struct ug_constant constant = ug_identify(
        ug_read_spellings(&folder->arena, lifted->literals.items, lifted->literals.count, 4095),
        type, ug_nearest_bits(type, rounded), UG_NOWHERE);
    MPFR_DECL_INIT(got, 4200);
    MPFR_DECL_INIT(want, 4200);
    mpfr_set_str(got, constant.text, 0, MPFR_RNDN);
    mpfr_const_pi(want, MPFR_RNDN);
    mpfr_pow_ui(want, want, power, MPFR_RNDN);
    mpfr_mul_si(want, want, numerator, MPFR_RNDN);
    mpfr_div_si(want, want, denominator, MPFR_RNDN);
    mpfr_sub(got, got, want, MPFR_RNDN);
    mpfr_free_cache();
    return mpfr_zero_p(got) || mpfr_get_exp(got) < -4090;
}

static void c_lists_what_its_macros_and_headers_spell(void **state)
{
    struct folder *folder = *state;
    const char *header = put_text(folder, "step.h", "static const float step = 0.25f;\n");
    struct ug_units units = describe(folder, "c", "main.c",
                                     "#include <math.h>\n"
                                     "#include \"step.h\"\n"
                                     "#if 0\n"
                                     "float never = 9.5f;\n"
                                     "#endif\n"
                                     "double f(void) { return RATE + M_E; } /* 7.5 */\n",
                                     "-DRATE=1e-3 -std=c99 -D_XOPEN_SOURCE=700 -Wall -fopenmp");
    assert_string_equal(spelled(folder, units), "1:0.25f 6:1e-3 6:2.7182818284590452354");
    assert_string_equal(units.items->analysis.literals.items->place.file,
                        ug_canonical_path(&folder->arena, header));
    assert_int_equal(units.items->analysis.user_files.count, 2);
    assert_string_equal(units.items->name, "main.c");
    assert_null(units.items->analysis.ptx);
}

static void what_gcc_cannot_preprocess_is_read_as_written(void **state)
{
    struct ug_units units = describe(*state, "raw", "raw.cpp",
                                     "#include <absent.h>\n#define H 0.5\nfloat x = 1.5f;\n", "");
    assert_string_equal(spelled(*state, units), "2:0.5 3:1.5f");
}

static void folded_constants_mean_their_exact_values(void **state)
{
    struct ug_units units =
        describe(*state, "folded", "folded.txt",
                 "#include <cmath>\n"
                 "typedef float real;\n"
                 "enum { N = 1 << 7 };\n"
                 "namespace m { const double pi = 4 * std::atan(1.0); }\n"
                 "constexpr real dx = 2 * m::pi / (N - 1), seventh{static_cast<real>(1) / 7};\n"
                 "float area = dx * dx, half = 0.5f + 1e-9f, sum = -(seventh + 2) * 3;\n",
                 "-x c++");
    const float dx = (float)(2 * M_PI / 127), seventh = 1.0F / 7;
    assert_true(means(*state, units, UG_DOUBLE, M_PI, 1, 1, 1));
    assert_true(means(*state, units, UG_FLOAT, dx, 2, 127, 1));
    assert_true(means(*state, units, UG_FLOAT, dx * dx, 4, 127L * 127, 2));
    assert_true(means(*state, units, UG_FLOAT, (seventh + 2) * 3, 45, 7, 0));
    assert_true(means(*state, units, UG_FLOAT, 0.5, 1, 2, 0));
}

static void fortran_is_spelt_as_c(void **state)
{
    put_text(*state, "limits.inc", "real, parameter :: most = 9.5\n");
    struct ug_units units = describe(*state, "free", "free.f90",
                                     "integer, parameter :: sp = kind(1.0), n = 007\n"
                                     "include 'limits.inc'\n"
                                     "x2 = 1.5d0 + 16.0_dp + 0.1 + 2.5_sp + .5E-3_8 ! 8.8\n"
                                     "if (1.eq.n .and. x.gt.3.) print *, 'it''s 4.4!', 6\n",
                                     "");
    assert_string_equal(spelled(*state, units), "1:1.0f 1:7 1:9.5f 3:1.5e0 3:16.0 3:0.1f 3:2.5f "
                                                "3:.5e-3 4:1 4:3.f 4:6");
    units = describe(*state, "fixed", "fixed.f",
                     "C     2.5 IS A COMMENT\n"
                     "   10 X = 0.1 +\n"
                     "     2    1D3\n",
                     "-fdefault-real-8");
    assert_string_equal(spelled(*state, units), "2:0.1 3:1e3");
}

static void fortrans_parameters_mean_their_exact_values(void **state)
{
    struct ug_units units = describe(*state, "parameters", "parameters.f90",
                                     "integer, parameter :: n = 8\n"
                                     "real(dp), parameter :: pi = 4*atan(1.0_dp), length = 3, &\n"
                                     "  h = pi/(n - 1)\n"
                                     "x = y*(h**2) + length/(n + 3)\n",
                                     "");
    const double h = M_PI / 7;
    assert_true(means(*state, units, UG_DOUBLE, h * h, 1, 49, 2));
    assert_true(means(*state, units, UG_DOUBLE, 3.0 / 11, 3, 11, 0));
}

static void a_unit_that_is_cut_short_is_refused(void **state)
{
    struct folder *folder = *state;
    const char *text = unit_text(folder, "cut.f90", "x = 1.5\n", "");
    struct ug_units units;
    assert_int_equal(mkdir(path_in(folder, "cut"), 0700), 0);
    for (size_t length = 0; length < strlen(text); length++) {
        const char *path = put_bytes(folder, "cut/unit", text, length);
        assert_false(ug_units_read(&folder->arena, path_in(folder, "cut"), NULL, &units, &err));
        assert_string_equal(err.file, path);
        assert_says(&err, "build the program again");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(c_lists_what_its_macros_and_headers_spell),
        cmocka_unit_test(what_gcc_cannot_preprocess_is_read_as_written),
        cmocka_unit_test(folded_constants_mean_their_exact_values),
        cmocka_unit_test(fortran_is_spelt_as_c),
        cmocka_unit_test(fortrans_parameters_mean_their_exact_values),
        cmocka_unit_test(a_unit_that_is_cut_short_is_refused),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
