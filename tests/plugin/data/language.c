/* Every way in which C moves a float must take its wide value along. */
#include <complex.h>
#include <immintrin.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define APART __attribute__((noinline))

void expect(float value, double want);

struct pair {
    float x, y;
};
struct large {
    int id;
    float at[9];
    unsigned low : 3, high : 9;
};

float library_half(float x);
struct pair library_swap(struct pair p);

static float table[] = {0.1f, 0.2f, 0.3f, 0.4f};
static struct large records[2] = {{1, {0.1f}}, {2, {0, 0.7f}}};
static volatile int two = 2;

static APART float third(void)
{
    return 1.0f / (float)(two + 1);
}

static APART struct large stretched(struct large in, float by)
{
    in.at[8] *= by;
    in.high += in.low;
    return in;
}

static APART float complex squared(float complex z)
{
    return z * z;
}

static APART float sum_of_list(int count, va_list list)
{
    double sum = 0;
    while (count--)
        sum += va_arg(list, double);
    return (float)sum;
}

static APART float scaled_sum(int count, ...)
{
    va_list list;
    va_start(list, count);
    int factor = va_arg(list, int);
    float sum = third() + sum_of_list(count, list);
    va_end(list);
    return sum * (float)factor;
}

static __attribute__((const, noinline)) float twice(float x)
{
    return x + x;
}

#ifndef __clang__
__attribute__((optimize("O0")))
#endif
static float
unoptimised(float x)
{
    return x * 0.1f;
}

static void arithmetic(float t)
{
    float tenth = 0.1f, sum = 0;
    expect(2 * tenth, 0.2);
    for (int k = 0; k < 3 * two; k++)
        sum += k & 1 ? t : -tenth;
    expect(sum, 0.7);
    expect(sqrtf(t), 0.57735026918962576);
    expect(fmaf(t, t, tenth), 1.0 / 9 + 0.1);
    expect(copysignf(fabsf(-t), -1), -1.0 / 3);
    expect((float)((long double)t * 3.0L), 1);
    expect((float)((__float128)t + t), 2.0 / 3);
    expect(twice(t) + twice(tenth), 2.0 / 3 + 0.2);
    expect(unoptimised(t), 1.0 / 30);
    float s, c;
    sincosf(t, &s, &c);
    expect(s / c, 0.34625354951057549);
    float (*volatile function)(float) = expf;
    expect(function(t), 1.3956124250860895);
    float complex z = squared(t + tenth * I) / (t * I);
    expect(crealf(z), 0.2);
    expect(cabsf(squared(z)) - crealf(z) * crealf(z), 0.091 * 0.091 / 0.09);
    expect(cimagf(cexpf(t + t * I)), 0.45663698427098576);
}

static void memory(float t)
{
    expect(table[two], 0.3);
    expect(records[two - 1].at[two - 1], 0.7);
    expect(table[(int)(t * 9 - 1e-9f)], 0.3); /* in float, the index is 3 */
    float local[12] = {0.1f, 0.2f, 0.3f, 0.4f, 0.5f, 0.6f, 0.7f, 0.8f, 0.9f, 1.1f, 1.2f, 1.3f};
    expect(local[two], 0.3);
    float sized[two + 1], *heap = malloc(4 * sizeof *heap);
    sized[1] = sized[two] = t;
    memcpy(heap, &sized[1], 2 * sizeof(float));
    memmove(heap + 2, heap + 1, (two - 1) * sizeof(float));
    expect(heap[two], 1.0 / 3);
    memset(heap, 0, two * sizeof(float));
    expect(heap[two - 1], 0);
    free(heap);
    union {
        float number;
        unsigned bits;
    } in = {t}, out;
    volatile unsigned word = in.bits;
    out.bits = word;
    expect(out.number, 1.0 / 3);
    _Atomic float shared = t;
    shared += t;
    expect(shared, 2.0 / 3);
}

static void calls(float t)
{
    struct large record = {.at[8] = t, .low = 5, .high = 300};
    record = stretched(record, t);
    expect(record.at[8] * (float)record.high, 305.0 / 9);
    struct pair p = library_swap((struct pair){t, 0.1f});
    expect(p.x, 0.1);
    expect(library_half(p.y), 1.0 / 6);
    expect(scaled_sum(2, 3, t, t * t), 7.0 / 3);
}

static jmp_buf place;

static APART void jump(void)
{
    longjmp(place, 1);
}

static void jumps(float t)
{
    float kept = t * t;
    volatile float changed = 0;
    for (int round = 0; round < two; round++) {
        if (!setjmp(place)) {
            changed += t;
            jump();
        }
        kept += t;
    }
    expect(kept + changed, 13.0 / 9);
    void *const labels[] = {&&again, &&done};
    int count = 0;
again:
    t += t;
    goto *labels[++count == two];
done:
    expect(t, 4.0 / 3);
}

static void vectors(float t)
{
    float lanes[4] = {t, 0.1f, t * t, 1}, out[4];
    __m128 v = _mm_loadu_ps(lanes);
    v = _mm_add_ps(_mm_mul_ps(v, _mm_set1_ps(t)), v);
    _mm_storeu_ps(out, (__m128){v[3], v[2], v[1], v[0]});
    expect(out[two], 0.4 / 3);
    expect(_mm_cvtss_f32(_mm_sqrt_ps(_mm_max_ps(v, _mm_set1_ps(t)))), 2.0 / 3);
    _mm_storeu_ps(out, _mm_rcp_ps(v));
    expect(out[two], NAN);
    __asm__ volatile("" : "+x"(t));
    expect(t, 1.0 / 3);
    __asm__("addss %0, %0" : "+x"(t));
    expect(t, NAN);
}

int main(void)
{
    arithmetic(third());
    memory(third());
    calls(third());
    jumps(third());
    vectors(third());
    return 0;
}
