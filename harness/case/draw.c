#include "harness/case/draw.h"

/* Philox needs none of the vector headers, whose old-style declarations draw warnings. */
#define R123_USE_SSE 0
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wstrict-prototypes"
#include <Random123/philox.h>
#pragma GCC diagnostic pop
#include <math.h>

/* 64-bit FNV-1a. Another hash would change every case's inputs, and with them users' baselines. */
uint64_t ug_draw_stream(const char *name)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 0x100000001b3;
    return hash;
}

static philox4x64_ctr_t random_words(const struct ug_draw *draw, uint64_t attempt)
{
    philox4x64_ctr_t counter = {{draw->index, draw->number, attempt, 0}};
    philox4x64_key_t key = {{draw->seed, draw->stream}};
    return philox4x64(counter, key);
}

/* In [0, 1). */
static double fraction(uint64_t word)
{
    return (double)(int64_t)(word >> 11) * 0x1p-53;
}

/* The C library's log and exp differ in their last bit between versions and processors. These
 * series use only operations that IEEE 754 fixes, and are good to a few ULPs. */
static double portable_log(double x)
{
    int exponent;
    double m = frexp(x, &exponent);
    if (m < M_SQRT1_2) {
        m *= 2;
        exponent--;
    }
    double s = (m - 1) / (m + 1), sum = 0;
    for (int k = 21; k > 0; k -= 2)
        sum = sum * (s * s) + 1.0 / k;
    return exponent * M_LN2 + 2 * s * sum;
}

static double portable_exp(double x)
{
    double twos = floor(x * M_LOG2E + 0.5), rest = x - twos * M_LN2, sum = 1;
    for (int k = 14; k > 0; k--)
        sum = 1 + sum * (rest / k);
    return ldexp(sum, (int)twos);
}

double ug_draw_uniform(const struct ug_draw *draw, double low, double high)
{
    double u = fraction(random_words(draw, 0).v[0]);
    return isfinite(high - low) ? low + (high - low) * u : low * (1 - u) + high * u;
}

/* Marsaglia's polar method. */
double ug_draw_normal(const struct ug_draw *draw, double mean, double deviation)
{
    for (uint64_t attempt = 0;; attempt++) {
        philox4x64_ctr_t words = random_words(draw, attempt);
        double x = 2 * fraction(words.v[0]) - 1, y = 2 * fraction(words.v[1]) - 1;
        double square = x * x + y * y;
        if (square > 0 && square < 1)
            return mean + deviation * (x * sqrt(-2 * portable_log(square) / square));
    }
}

double ug_draw_loguniform(const struct ug_draw *draw, double low, double high)
{
    double value = portable_exp(ug_draw_uniform(draw, portable_log(low), portable_log(high)));
    return fmin(fmax(value, fmin(low, high)), fmax(low, high));
}

/* 128 random bits leave a bias below 2^-64. */
int64_t ug_draw_integer(const struct ug_draw *draw, int64_t low, int64_t high)
{
    philox4x64_ctr_t words = random_words(draw, 0);
    __uint128_t span = (uint64_t)high - (uint64_t)low;
    __uint128_t scaled = span * words.v[0] + (span * words.v[1] >> 64);
    return (int64_t)((uint64_t)low + (uint64_t)(scaled >> 64));
}
