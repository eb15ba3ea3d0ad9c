/* Host code for options.c. Its argument names a scenario, which prints one line. */
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static volatile float one = 1, three = 3, huge = 0x1p100f;
static volatile double seven = 7;
static volatile int odd = (1 << 24) + 1;

static void in_floats(void)
{
    printf("%a %a %a %a\n", one / three, -one / three, (float)odd, one + three);
}

static void in_doubles(void)
{
    printf("%a %a %La\n", 1 / seven, (float)(1 / seven), 1 / (long double)seven);
}

/* Where each function's result lies: below its value to nearest, on it, or above. */
static void functions(void)
{
    float sine, cosine, got[4],
        nearest[] = {0x1.5bf0a8p+1f, 0x1.aed548p-1f, 0x1.14a28p-1f, 0x1.94c584p+1f};
    sincosf(one, &sine, &cosine);
    got[0] = expf(one);
    got[1] = sine;
    got[2] = cosine;
    got[3] = cabsf(one + three * I);
    for (int k = 0; k < 4; k++)
        putchar(got[k] < nearest[k] ? '<' : got[k] > nearest[k] ? '>' : '=');
    putchar('\n');
}

/* What rounding leaves of a sum that is 0. */
static void residue(void)
{
    printf("%a\n", 1 / seven - 3 / (3 * seven));
}

static void classes(void)
{
    float square = huge * huge, pole = one / (one - one);
    printf("%d %d %d %d %d\n", !!isinf(square), !!isfinite(square), !!isinff(square), !!isinf(pole),
           !!isfinite(pole));
}

static int bits_of(float value)
{
    int bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void sorted_by_bits(void)
{
    float third = one / three, more = third + third / huge;
    printf("%d %d\n", bits_of(third) < bits_of(more), bits_of(third) == bits_of(more));
}

static void constants(void)
{
    float step = 0.1f * 0.3f; /* derived */
    float sum = (one + step * 0x1p-60f) - one;
    float small = (one + 0x1p-30f) - one; /* rounded */
    float made;
    int bits = bits_of(one / three) + 1;
    memcpy(&made, &bits, sizeof made);
    printf("%.3g %.3g %d\n", sum * 0x1p60f, small, made * three > 0); /* lost */
}

/* Enough values for several collections, with invariants of the inner loop and of both. */
static void loops(void)
{
    enum { COUNT = 500 };
    static float narrow[COUNT];
    static double weights[COUNT] = {0.3, 0.6};
    double total = 0;
    for (int step = 1; step <= 12; step++)
        for (int k = 1; k < COUNT; k++) {
            float rate = expf(one / three) / (float)step;
            narrow[k] = rate * narrow[k - 1] / three + (narrow[k] < 0.4f * one ? 0.1f : -0.2f);
            weights[k] = weights[k - 1] / seven + narrow[k];
            total += fabs(weights[k] * 0x1p70 - floor(weights[k] * 0x1p70)) + weights[k];
        }
    printf("%a\n", total);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {{"floats", in_floats},    {"doubles", in_doubles}, {"functions", functions},
                     {"residue", residue},     {"classes", classes},    {"bits", sorted_by_bits},
                     {"constants", constants}, {"loops", loops}};
    for (size_t k = 0; k < sizeof scenarios / sizeof *scenarios; k++)
        if (argc > 1 && strcmp(argv[1], scenarios[k].name) == 0)
            scenarios[k].run();
    return 0;
}
