// A line that a test expects to be blamed ends with its name in brackets.
#include <cfloat>

#include "scenarios.h"

__device__ float with_literals(int which, float x, data a)
{
    switch (which) {
    case TENTH:
        return 0.1f * x;
    case CIRCLE:
        if (a.variant == 1)
            return 3.14159f * x; // [short pi]
        return 3.141592f * x;
    case COMPLEMENT:
        return (1 - 0.999f) * x;
    case GRAVITY:
        if (a.variant == 1)
            return x / 9.81001f; // [gravity]
        return x * 0.1019368f;
    case DEGREES:
        return sinf(x * 0.017453292f);
    case UNRELATED_CONSTANT:
        return a.variant ? log2f(x) * 0.69314718f : 2.6457513f * sqrtf(x);
    default:
        for (int s = 0; s < a.steps; s++)
            x *= 0.99983335f; // [decay]
        return x;
    }
}

__device__ float with_ties(int which, float x, int i, data a)
{
    float dx = 0.3f, steps = 0, root = x, old = 0;
    switch (which) {
    case CELL_INDEX:
        return floorf(i * dx * (1 / dx));
    case TIME_LOOP:
        for (float t = 0; t < 1; t += 0.05f)
            steps += x;
        return steps;
    case ROOT_OF_ZERO:
        return sqrtf(fabsf(x / 3 * 3 - x)) + 1;
    case FIXED_POINT:
        for (int s = 0; s < 1000 && root != old; s++) {
            old = root;
            root = (root + x / root) / 2;
        }
        return root;
    default:
        return (a.variant ? i * 0.1f > dx : i * 0.1f >= dx) ? x : -x;
    }
}

__device__ double in_double(int which, double x, data a)
{
    double before = 2, now = -4;
    switch (which) {
    case STRAY_TERM:
        return x * x + (a.variant == 1 ? 1e-12 : a.variant == 2 ? 1e-25 : 0);
    case FLOAT_LITERAL_IN_DOUBLE:
        return 9.80665f * x; // [float literal]
    case MULLER:
        for (int s = 0; s < a.steps; s++) {
            double next = 111 - 1130 / now + 3000 / (now * before);
            before = now;
            now = next;
        }
        return now;
    case DOUBLING:
        x = before / 7;
        for (int s = 0; s < a.steps; s++)
            x = 2 * x - floor(2 * x);
        return x;
    case LOGISTIC:
        for (int s = 0; s < a.steps; s++)
            x = (a.variant ? 3.90001 : 3.9) * (x - x * x); // [logistic]
        return x;
    case ABSORBED:
        return (1 + 1e-90 * x) - 1;
    case SINE_OF_PI:
        return x + sin(acos(-1.0 + 0 * x));
    default:
        return (float)x *
               (double)__int_as_float(__float_as_int((float)(x / 3)) & ~1); // [narrowing]
    }
}

__device__ float softmax(int which, int i, data a)
{
    float top = which == SOFTMAX ? 0 : -INFINITY, sum = 0, own = 0;
    for (int pass = which == SOFTMAX; pass < 2; pass++)
        for (int j = 0; j < a.n; j++) {
            float score = a.x[j] + (which == MASKED_ROW      ? -1e30f
                                    : which == MASK && j % 2 ? -1e4f
                                                             : 0);
            float weight = pass ? expf(score - top) : 0; // [overflow]
            top = pass ? top : fmaxf(top, score);
            sum += weight;
            own = j == i ? weight : own;
        }
    return own / sum;
}

__device__ float with_limits(int which, float x, data a)
{
    float y = x, step = 1;
    switch (which) {
    case FAST_RSQRT:
        y = __int_as_float(0x5f3759df - (__float_as_int(x) >> 1));
        return y * (1.5f - 0.5f * x * y * y); // [bits]
    case NEWTON:
        for (int s = 0; s < 50 && fabsf(step) > 1e-4f; s++) { // [newton]
            step = (y * y - x) / (2 * y);
            y -= step;
        }
        return a.variant ? y * 1.001f : y;
    case SLOW_ITERATION:
        for (y = 0; fabsf(step) > 1e-4f; y += step)
            step = (x - y) / 16;
        return y;
    case EPSILON:
        return 1 / (x + FLT_EPSILON); // [epsilon]
    case WRONG_THRESHOLD:
        return x > 1.6f ? x : 0; // [threshold]
    case LOWEST:
        return fmaxf(FLT_MIN, -x); // [lowest]
    case COUNTED_TENTHS:
        return 11 * x;
    default:
        return x;
    }
}

__device__ float polynomial(float x, int variant)
{
    float inner = 0.75f * x + 1.25f;
    if (variant == 2)
        inner = 2.5f - inner * x; // [swapped]
    else if (variant == 1)
        inner = inner * x + 2.5f; // [sign]
    else
        inner = inner * x - 2.5f;
    return expf(inner * 0.125f) * x;
}

__device__ float variance(int i, data a, bool one_pass)
{
    enum { WINDOW = 16 };
    float sum = 0, squares = 0;
    for (int j = 0; j < WINDOW; j++)
        sum += a.x[(i + j) % a.n];
    float mean = sum / WINDOW;
    for (int j = 0; j < WINDOW; j++) {
        float v = a.x[(i + j) % a.n] - (one_pass ? 0 : mean);
        squares += v * v; // [squares]
    }
    if (one_pass)
        squares -= sum * mean;                            // [cancels]
    return sqrtf(fabsf(squares) / (WINDOW - !a.variant)); // [divisor]
}

__device__ float smaller_root(float b)
{
    float discriminant = b * b - 4;
    float root = sqrtf(discriminant); // [root]
    return (b - root) / 2;            // [difference]
}

__device__ float sums(int which, float x, data a)
{
    float sum = 0, lost = 0;
    double wide = 0;
    for (int s = 0; s < a.steps; s++) {
        if (which == KAHAN) {
            float term = x / (s + 1) - lost, next = sum + term;
            lost = (next - sum) - term;
            sum = next;
        } else if (which == SUM_OF_EXPONENTIALS) {
            wide += expf(x + s / 1024.0f) * (s % 2 ? -1 : 1);
        } else {
            sum += 0.1f; // [tenths]
        }
    }
    return sum + (float)wide;
}

__device__ float element(int which, int i, data a)
{
    float x = a.x[i], right = a.x[(i + 1) % a.n];
    if (which <= DECAY)
        return with_literals(which, x, a);
    if (which <= THRESHOLD)
        return with_ties(which, x, i, a);
    if (which >= FAST_RSQRT && which <= TWO_FACED_ORIGINAL)
        return with_limits(which, x, a);
    switch (which) {
    case MASK:
    case MASKED_ROW:
    case SOFTMAX:
        return softmax(which, i, a);
    case MAGIC:
        return (x + 12582912.0f) - 12582912.0f;
    case POLYNOMIAL:
        return polynomial(x, a.variant);
    case VARIANCE:
    case ONE_PASS_VARIANCE:
        return variance(i, a, which == ONE_PASS_VARIANCE);
    case STENCIL:
        x = x * x;
        x += 0.5f * a.x[(i + 1 + a.variant) % a.n]; // [index]
        return x * 0.25f;
    case QUADRATIC:
        return smaller_root(x);
    case CROSS:
        return x * right - right * a.x[(i + 2) % a.n];
    case FAST_SINE:
        return __sinf(x); // [fast sine]
    case SQUARE_INDEX:
        return x + (i * i) / 4096;
    default:
        return sums(which, x, a);
    }
}

__global__ void map(int which, data a)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < a.n)
        a.y[i] = element(which, i, a);
}

__global__ void map_doubles(int which, data a)
{
    a.d[threadIdx.x] = in_double(which, a.d[threadIdx.x], a);
}

__global__ void tree_sum(data a)
{
    __shared__ float partial[64];
    int t = threadIdx.x;
    partial[t] = t < a.n ? a.x[t] : 0;
    for (int width = a.n; width > 1; width = (width + !a.variant) / 2) {
        __syncthreads();
        int half = (width + !a.variant) / 2;
        if (t < width / 2)
            partial[t] += partial[t + half]; // [tree]
    }
    if (t == 0)
        a.y[0] = partial[0];
}

__global__ void together(int which, data a)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= a.n)
        return;
    if (which == ATOMIC_SUM && a.variant)
        atomicExch(a.y, a.x[i]);
    else if (which == ATOMIC_SUM)
        atomicAdd(a.y, a.x[i]); // [atomic]
    else if (which == COMPACTION && a.x[i] > (a.variant ? 1.25f : 1.5f))
        a.y[atomicAdd(a.count, 1)] = -a.x[i];
    else if (which == INTERIOR && i > 0 && i < a.n - 1 + (a.variant == 2) - (a.variant == 1))
        a.y[i] = 2 * a.x[i];
    else if (which == RACY_MAXIMUM && a.y[0] < 1)
        a.y[0] = 1; // [racy]
}

__global__ void integers(int which, data a)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, value = 3 * i;
    for (int s = 0; which == LONG_LOOP && s < a.steps; s++)
        value ^= value >> 1;
    if (i < a.n)
        a.k[i] = value + (a.variant && i % 32 == 31); // [integer]
}

void port(int which, data a)
{
    int blocks = (a.n + 63) / 64;
    if (which == STRAY_TERM || which == FLOAT_LITERAL_IN_DOUBLE || which == MULLER ||
        which == DOUBLING || which == LOGISTIC || which == ABSORBED || which == SINE_OF_PI ||
        which == NARROWING) {
        map_doubles<<<1, a.n>>>(which, a);
    } else if (which == TREE_SUM) {
        tree_sum<<<1, 64>>>(a);
    } else if (which == INTEGERS || which == LONG_LOOP) {
        integers<<<which == LONG_LOOP ? 30000000 : blocks, 64>>>(which, a);
    } else if (which == ATOMIC_SUM || (which >= COMPACTION && which <= RACY_MAXIMUM)) {
        if (which == ATOMIC_SUM || which == RACY_MAXIMUM)
            cudaMemset(a.y, 0, sizeof(float));
        together<<<blocks, 64>>>(which, a);
    } else {
        map<<<blocks, 64>>>(which, a);
    }
}
