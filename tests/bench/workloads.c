#include "tests/bench/workloads.h"

#include <mpfr.h>
#include <stdlib.h>

/* The cases' own originals, built with -O2. */
void add_float(const float *a, const float *b, float *sum, int n);
void heat_step(float *u, float alpha, float dt, float dx, int n);
void multiply(const float *a, const float *b, float *c, int m, int n, int k);
void softmax(const double *logit, double *probability, int rows, int width);
void flash_cells(int fluid, int n, const double *rho, const double *u, double *p, double *T,
                 double *s, double *dpdrho_u, double *dpdu_rho, double *dTdrho_u, double *dTdu_rho,
                 double *c2, double *c2_vapour, int *status);

static int whole(const struct ug_job *job, size_t param)
{
    return (int)job->params.items[param].bits;
}

static float real(const struct ug_job *job, size_t param)
{
    return ug_float_of(job->params.items[param].bits);
}

/* Numbers side by side with their limbs, in one block, as a careful hand would lay them out. */
struct number {
    mpfr_t x;
    mp_limb_t limbs[(PRECISION + GMP_NUMB_BITS - 1) / GMP_NUMB_BITS];
};

static struct number *numbers(size_t count, const float *values)
{
    struct number *all = malloc((count + 1) * sizeof *all);
    for (size_t i = 0; i < count; i++) {
        mpfr_custom_init_set(all[i].x, MPFR_ZERO_KIND, 0, PRECISION, all[i].limbs);
        if (values)
            mpfr_set_d(all[i].x, values[i], MPFR_RNDN);
    }
    return all;
}

static void native_add(const struct ug_job *job, void *const *buffers)
{
    add_float(buffers[0], buffers[1], buffers[2], whole(job, 0));
}

static void hand_add(const struct ug_job *job, void *const *buffers)
{
    const float *a = buffers[0], *b = buffers[1];
    struct number *t = numbers(3, NULL);
    for (int i = 0; i < whole(job, 0); i++) {
        mpfr_set_d(t[0].x, a[i], MPFR_RNDN);
        mpfr_set_d(t[1].x, b[i], MPFR_RNDN);
        mpfr_add(t[2].x, t[0].x, t[1].x, MPFR_RNDN);
        ((float *)buffers[2])[i] = (float)mpfr_get_d(t[2].x, MPFR_RNDN);
    }
    free(t);
}

static void native_heat(const struct ug_job *job, void *const *buffers)
{
    for (int step = 0; step < whole(job, 1); step++)
        heat_step(buffers[0], real(job, 2), real(job, 3), real(job, 4), whole(job, 0));
}

static void hand_heat(const struct ug_job *job, void *const *buffers)
{
    int n = whole(job, 0);
    struct number *u = numbers(n, buffers[0]), *next = numbers(n, buffers[0]),
                  *t = numbers(3, NULL);
    mpfr_set_d(t[2].x, real(job, 2) * real(job, 3), MPFR_RNDN);
    mpfr_div_d(t[2].x, t[2].x, real(job, 4) * real(job, 4), MPFR_RNDN);
    for (int step = 0; step < whole(job, 1); step++) {
        for (int i = 1; i < n - 1; i++) {
            mpfr_sub(t[0].x, u[i - 1].x, u[i].x, MPFR_RNDN);
            mpfr_sub(t[1].x, u[i + 1].x, u[i].x, MPFR_RNDN);
            mpfr_add(t[0].x, t[0].x, t[1].x, MPFR_RNDN);
            mpfr_mul(t[0].x, t[2].x, t[0].x, MPFR_RNDN);
            mpfr_add(next[i].x, u[i].x, t[0].x, MPFR_RNDN);
        }
        struct number *old = u;
        u = next;
        next = old;
    }
    for (int i = 0; i < n; i++)
        ((float *)buffers[0])[i] = (float)mpfr_get_d(u[i].x, MPFR_RNDN);
    free(u);
    free(next);
    free(t);
}

static void native_product(const struct ug_job *job, void *const *buffers)
{
    multiply(buffers[0], buffers[1], buffers[2], whole(job, 0), whole(job, 1), whole(job, 2));
}

static void hand_product(const struct ug_job *job, void *const *buffers)
{
    size_t m = whole(job, 0), n = whole(job, 1), k = whole(job, 2);
    struct number *a = numbers(m * k, buffers[0]), *b = numbers(k * n, buffers[1]),
                  *t = numbers(2, NULL);
    for (size_t at = 0; at < m * n; at++) {
        mpfr_set_zero(t[0].x, 1);
        for (size_t j = 0; j < k; j++) {
            mpfr_mul(t[1].x, a[at / n * k + j].x, b[j * n + at % n].x, MPFR_RNDN);
            mpfr_add(t[0].x, t[0].x, t[1].x, MPFR_RNDN);
        }
        ((float *)buffers[2])[at] = (float)mpfr_get_d(t[0].x, MPFR_RNDN);
    }
    free(a);
    free(b);
    free(t);
}

static void native_softmax(const struct ug_job *job, void *const *buffers)
{
    softmax(buffers[0], buffers[1], whole(job, 0), whole(job, 1));
}

static void hand_softmax(const struct ug_job *job, void *const *buffers)
{
    int width = whole(job, 1);
    struct number *row = numbers(width + 1, NULL), *sum = &row[width];
    for (int start = 0; start < whole(job, 0) * width; start += width) {
        mpfr_set_zero(sum->x, 1);
        for (int k = 0; k < width; k++) {
            mpfr_set_d(row[k].x, ((const double *)buffers[0])[start + k], MPFR_RNDN);
            mpfr_exp(row[k].x, row[k].x, MPFR_RNDN);
            mpfr_add(sum->x, sum->x, row[k].x, MPFR_RNDN);
        }
        for (int k = 0; k < width; k++) {
            mpfr_div(row[k].x, row[k].x, sum->x, MPFR_RNDN);
            ((double *)buffers[1])[start + k] = mpfr_get_d(row[k].x, MPFR_RNDN);
        }
    }
    free(row);
}

static void native_flash(const struct ug_job *job, void *const *b)
{
    flash_cells(0, (int)job->buffers.items[0].count, b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7],
                b[8], b[9], b[10], b[11]);
}

const struct workload workloads[WORKLOAD_COUNT] = {
    {"vector add", "cases/vector-add/add-float", {"n=1000000"}, "n=10000000", native_add, hand_add},
    {"heat step", "cases/heat-step", {"n=10000", "steps=100"}, "n=100000", native_heat, hand_heat},
    {"tiled product",
     "cases/matrix-product/tiled-product",
     {"m=128", "n=128", "k=128"},
     "m=1280",
     native_product,
     hand_product},
    {"softmax",
     "cases/softmax",
     {"rows=128", "width=512"},
     "rows=1280",
     native_softmax,
     hand_softmax},
    {"flash", "tests/bench/flash", {"n=32"}, "n=320", native_flash},
};
