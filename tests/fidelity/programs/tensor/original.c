#include <math.h>

static void elementwise(float *out, const float *in)
{
    for (int i = 0; i < 256; i++) {
        float x = in[i], sum = expf(x) + logf(x + 1) + sqrtf(x) + 1 / sqrtf(x) + 1 / x + sinf(x);
        sum += cosf(x) + x * in[i ^ 1] + 2 * x + tanhf(x) + in[i ^ 2] * in[i ^ 2] + x / (x + 1);
        sum += exp2f(x) + log2f(x + 1);
        float high = sum + cosf(x) + log10f(x + 1) + x / 3 + x * x;
        if (i % 2)
            out[i] = x > in[i - 1] ? high : -high;
        else
            out[i] = sum + expf(x) + logf(x + 1) + sinf(x) + powf(10, x) / 3;
    }
}

void serial(float *halves, float *brains, float *total, float *products, const float *a,
            const float *b, const float *c)
{
    const float *inputs[] = {a, b, c, a};
    elementwise(halves, a);
    elementwise(brains, b);
    for (int i = 0; i < 16; i++) {
        total[0] += a[i];
        total[1] += i % 2 ? a[i] : 0;
    }
    for (int at = 0; at < 4 * 256; at++) {
        const float *in = inputs[at / 256];
        products[at] = 0;
        for (int k = 0; k < 16; k++)
            products[at] += in[at % 256 / 16 * 16 + k] * in[16 * k + at % 16];
    }
}
