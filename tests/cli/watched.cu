// Kernels for `ulpgate init` to record, each with a CPU version or a reason to doubt it.
// usage: watched N
#include <cstdio>
#include <cstdlib>
#include <vector>

struct Body {
    float3 position;
    int kind;
};
struct Field {
    const float *values;
    float *smoothed;
    unsigned size;
    __device__ float at(int i) const
    {
        return values[i];
    }
};

namespace stencil
{
__constant__ float weights[3];

template <class T, int BLOCK> __global__ void smooth(Field field, const Body *bodies, T gain)
{
    extern __shared__ float staged[];
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= field.size)
        return;
    staged[threadIdx.x] = weights[0] * field.at(i - 1) + weights[2] * field.at(i + 1);
    field.smoothed[i] = gain * (staged[threadIdx.x] + weights[1] * field.at(i)) +
                        bodies[i].kind * bodies[i].position.y;
}
} // namespace stencil

void smooth_cpu(double *out, const double *in, const float *w, const Body *b, int size, double gain)
{
    for (int i = 0; i < size; i++)
        out[i] = gain * (w[0] * in[i - 1] + w[1] * in[i] + w[2] * in[i + 1]) +
                 b[i].kind * b[i].position.y;
}

__device__ float total;
__global__ void add_up(const float *x)
{
    atomicAdd(&total, x[threadIdx.x]);
}
static float add_up_cpu(const float *x, int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i];
    return sum;
}

// The CPU takes all the steps in one call, and its rate from a global.
float rate;
__global__ void decay(float *y, float rate)
{
    y[threadIdx.x] *= 1 - rate;
}
void decay_cpu(float *y, int n, int steps)
{
    for (int i = 0; i < n * steps; i++)
        y[i % n] *= 1 - rate;
}

__global__ void gather(const float *const *rows, int *next, float *picked)
{
    picked[atomicAdd(next, 1)] = rows[0][threadIdx.x];
}

// The kernel is given a reciprocal that the host has rounded.
__global__ void shrink(float *y, float inverse)
{
    y[threadIdx.x] *= inverse;
}
void shrink_cpu(float *y, float divisor, int n)
{
    for (int i = 0; i < n; i++)
        y[i] /= divisor;
}

struct Line {
    const float *from;
    float *to;
    int count;
    double shift;
};

__global__ void offset(const float *x, float *y, float shift)
{
    y[threadIdx.x] = x[threadIdx.x] * x[threadIdx.x] + shift;
}
void offset_vectors(const std::vector<float> &x, std::vector<float> &y, float shift)
{
    for (size_t i = 0; i < y.size(); i++)
        y[i] = x[i] * x[i] + shift;
}
void offset_pointed(const Line *line)
{
    for (int i = 0; i < line->count; i++)
        line->to[i] = line->from[i] * line->from[i] + line->shift;
}
void offset_copied(Line line)
{
    offset_pointed(&line);
}
void offset_growing(const std::vector<float> &x, std::vector<float> &y, float shift)
{
    y.resize(100 * x.size());
    for (size_t i = 0; i < x.size(); i++)
        y[i] = x[i] * x[i] + shift;
}
void offset_roughly(const float *x, float *y, int n)
{
    for (int i = 0; i < n; i++)
        y[i] = x[i] * x[i] + 0.6f;
}

template <class T> T *upload(const std::vector<T> &values)
{
    T *copy;
    cudaMalloc(&copy, values.size() * sizeof(T));
    cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
    return copy;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        puts("usage: watched N");
        return 2;
    }
    const int n = atoi(argv[1]);
    const float weights[] = {0.3f, 0.45f, 0.25f};
    std::vector<double> exact(n + 2), expected(n);
    std::vector<Body> bodies(n);
    for (int i = 0; i < n + 2; i++)
        exact[i] = 1.0 / (i + 3);
    for (int i = 0; i < n; i++)
        bodies[i] = {{0, i / 7.0f, 1}, i % 3};
    std::vector<float> narrow(exact.begin(), exact.end());

    float *values = upload(narrow), *d_out;
    cudaMalloc(&d_out, n * sizeof(float));
    cudaMemcpyToSymbol(stencil::weights, weights, sizeof weights);
    for (int repeat = 0; repeat < 2; repeat++)
        stencil::smooth<double, 16>
            <<<(n + 15) / 16, 16, 64>>>({values + 1, d_out, (unsigned)n}, upload(bodies), 0.1);
    smooth_cpu(expected.data(), exact.data() + 1, weights, bodies.data(), n, 0.1);

    add_up<<<1, n + 2>>>(values);
    printf("%g\n", add_up_cpu(narrow.data(), n + 2));

    rate = 0.001f;
    for (int step = 0; step < 3; step++)
        decay<<<1, n + 2>>>(values, rate);
    decay_cpu(narrow.data(), n + 2, 3);

    std::vector<float> sizes = {10, 20, 50};
    shrink<<<1, 3>>>(upload(sizes), 1 / 3.0f);
    shrink_cpu(sizes.data(), 3, 3);

    gather<<<1, n>>>(upload(std::vector<float *>{values}), upload(std::vector<int>{0}), d_out);

    if (n > 5)
        return cudaDeviceSynchronize();

    std::vector<float> squares(3);
    offset<<<1, 3>>>(upload(sizes), upload(squares), 0.5f);
    Line line = {sizes.data(), squares.data(), 3, 0.5};
    offset_vectors(sizes, squares, 0.5f);
    offset_pointed(&line);
    offset_copied(line);
    offset_roughly(sizes.data(), squares.data(), 3);
    offset_growing(sizes, squares, 0.5f);
    return cudaDeviceSynchronize();
}
