#include <float.h>
#include <math.h>
#include <time.h>

#include "scenarios.h"

static double softmax(int which, int i, struct data a)
{
    float score[64], top = -INFINITY, sum = 0;
    for (int j = 0; j < a.n; j++) {
        score[j] = a.x[j] + (which == MASKED_ROW ? -1e30f : which == MASK && j % 2 ? -INFINITY : 0);
        top = fmaxf(top, score[j]);
    }
    for (int j = 0; j < a.n; j++)
        sum += expf(score[j] - top);
    return expf(score[i] - top) / sum;
}

static double deviation(int i, struct data a)
{
    double mean = 0, squares = 0;
    for (int j = 15; j >= 0; j--)
        mean += a.x[(i + j) % a.n] / 16.0;
    for (int j = 15; j >= 0; j--)
        squares += pow(a.x[(i + j) % a.n] - mean, 2);
    return sqrt(squares / 15);
}

static double iterate(int which, double x, struct data a)
{
    double y = which == NEWTON ? x : 0, step = 1;
    switch (which) {
    case NEWTON:
    case SLOW_ITERATION:
        for (; fabs(step) > 1e-12; y -= step)
            step = which == NEWTON ? (y * y - x) / (2 * y) : (y - x) / 16;
        return y;
    case COUNTED_TENTHS:
        /* The scenario is this mistake. */
        /* NOLINTNEXTLINE(clang-analyzer-security.FloatLoopCounter) */
        for (double t = 0; t < 1; t += 0.1)
            y += x;
        return y;
    case KAHAN:
        for (int s = 0; s < a.steps; s++)
            y = (float)(y + x / (s + 1));
        return y;
    default:
        for (int s = 0; s < a.steps; s++)
            y += which == SUM_OF_TENTHS ? 0.1 : exp(x + s / 1024.0) * (s % 2 ? -1 : 1);
        return y;
    }
}

static double element(int which, int i, struct data a)
{
    double x = a.x[i], right = a.x[(i + 1) % a.n];
    switch (which) {
    case TENTH:
        return x * 0.1;
    case CIRCLE:
        return x * M_PI;
    case COMPLEMENT:
        return x * 0.001;
    case GRAVITY:
        return x / 9.81;
    case DEGREES:
        return sin(x * M_PI / 180);
    case UNRELATED_CONSTANT:
        return a.variant ? log(x) : sqrt(x * 7);
    case DECAY:
        return x * exp(-a.steps / 6000.0);
    case CELL_INDEX:
        return i;
    case TIME_LOOP:
        return 20 * x;
    case ROOT_OF_ZERO:
        return 1;
    case FIXED_POINT:
        return sqrt(x);
    case THRESHOLD:
        return i >= 3 ? x : -x;
    case MASK:
    case MASKED_ROW:
    case SOFTMAX:
        return softmax(which, i, a);
    case MAGIC:
        return rint(x);
    case FAST_RSQRT:
        return 1 / sqrt(x);
    case EPSILON:
        return 1 / (x + DBL_EPSILON);
    case WRONG_THRESHOLD:
        return x > 1.5 ? x : 0;
    case LOWEST:
        return fmax(-DBL_MAX, -x);
    case FAULTY_ORIGINAL:
        return a.x[i + 1];   /* [overrun] */
    case TWO_FACED_ORIGINAL: /* only a twin's clock is still in January 2024 */
        return time(NULL) > 1706745600 ? 2 * x : x;
    case POLYNOMIAL:
        return x * exp((0.75 * x * x + 1.25 * x - 2.5) / 8);
    case VARIANCE:
    case ONE_PASS_VARIANCE:
        return deviation(i, a);
    case STENCIL:
        return x * x / 4 + right / 8;
    case QUADRATIC:
        return 2 / (x + sqrt(x * x - 4));
    case CROSS:
        return right * (x - a.x[(i + 2) % a.n]);
    case FAST_SINE:
        return sin(x);
    case SQUARE_INDEX:
        return x + (double)((long)i * i >> 12);
    default:
        return iterate(which, x, a);
    }
}

static double in_double(int which, double x, struct data a)
{
    switch (which) {
    case STRAY_TERM:
        return x * x;
    case FLOAT_LITERAL_IN_DOUBLE:
        return 9.80665 * x;
    case MULLER: /* its closed form */
        return (4 * pow(5, a.steps + 2) - 3 * pow(6, a.steps + 2)) /
               (4 * pow(5, a.steps + 1) - 3 * pow(6, a.steps + 1));
    case DOUBLING: /* the orbit of 2/7 has period 3 */
        return (2 << a.steps % 3) % 7 / 7.0;
    case LOGISTIC:
        for (int s = 0; s < a.steps; s++)
            x = 3.9 * x * (1 - x);
        return x;
    case ABSORBED:
        return 1e-90 * x;
    case NARROWING:
        return x * x / 3;
    default:
        return x;
    }
}

void original(int which, struct data a)
{
    double total = 0;
    for (int i = 0; i < a.n; i++) {
        if (which == STRAY_TERM || which == FLOAT_LITERAL_IN_DOUBLE || which == MULLER ||
            which == DOUBLING || which == LOGISTIC || which == ABSORBED || which == SINE_OF_PI ||
            which == NARROWING)
            a.d[i] = in_double(which, a.d[i], a);
        else if (which == TREE_SUM || which == ATOMIC_SUM)
            a.y[0] = total += a.x[i];
        else if (which == INTEGERS || which == LONG_LOOP)
            a.k[i] = 3 * i;
        else if (which == RACY_MAXIMUM)
            a.y[0] = 1;
        else if (which == COMPACTION && a.x[a.n - 1 - i] > 1.5f)
            a.y[a.count[0]++] = -a.x[a.n - 1 - i];
        else if (which == INTERIOR && i > 0 && i < a.n - 1)
            a.y[i] = a.x[i] + a.x[i];
        else if (which != COMPACTION && which != INTERIOR)
            a.y[i] = element(which, i, a);
    }
}
