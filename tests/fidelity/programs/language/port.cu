#include <cassert>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <cuComplex.h>

#define BOTH __host__ __device__

template <class T> BOTH T all_of_math(T x)
{
    int exponent, quotient;
    T whole, sum = exp(x) + exp2(x) + expm1(x) + log(x + 2) + log2(x + 2) + log10(x + 2) + log1p(x);
    sum += sin(x) + cos(x) + tan(x) + asin(x) + acos(x) + atan(x) + atan2(x, T(2));
    sum += sinh(x) + cosh(x) + tanh(x) + asinh(x) + acosh(x + 2) + atanh(x);
    sum += sqrt(x) + cbrt(x) + hypot(x, T(3)) + pow(x, T(1.5)) + pow(x, 3) + fma(x, x, x);
    sum += erf(x) + erfc(x) + lgamma(x) + tgamma(x) + fdim(x, T(0.5)) + fmin(x, T(0.5));
    sum += fmod(8 * x, T(3)) + remainder(8 * x, T(3)) + remquo(8 * x, T(3), &quotient);
    sum += frexp(x, &exponent) + modf(8 * x, &whole) + ldexp(x, 2) + scalbn(x, -1) + logb(x);
    sum += floor(8 * x) + ceil(8 * x) + trunc(8 * x) + round(8 * x) + rint(8 * x) + lround(8 * x);
    sum += copysign(x, -x) + nextafter(x, T(1)) + ilogb(x) + isnan(x) + isfinite(x) + signbit(-x);
    return sum + exponent + whole + quotient % 8 + j0(x) + y1(x + 3) + jn(2, x);
}

struct Shape {
    BOTH virtual float area() const = 0;
};
struct Disc : Shape {
    float radius;
    BOTH Disc(float r) : radius(r)
    {
    }
    BOTH float area() const override
    {
        return 3.14159265f * radius * radius;
    }
};
struct Square : Shape {
    double side;
    BOTH Square(double s) : side(s)
    {
    }
    BOTH float area() const override
    {
        return side * side;
    }
};

struct Sample {
    char kind;
    double weight;
    float3 at;
    short flags : 3;
};

BOTH Sample moved(Sample sample, float4 by)
{
    sample.at.x += by.x * by.w;
    sample.weight *= by.y;
    return sample;
}

// The name of an intrinsic, less its underscores.
extern "C" BOTH double saturate(double x)
{
    return x / (1 + x);
}

BOTH float halve(float x)
{
    return x / 2;
}
BOTH float square(float x)
{
    return x * x;
}
BOTH float fraction(float x, int depth)
{
    return depth ? 1 / (x + fraction(x, depth - 1)) : x;
}

BOTH float all_of_cpp(float x, int i, Sample given)
{
    Disc disc(x);
    Shape *made = new Square(x), *shape = i % 3 ? made : &disc;
    float (*const steps[])(float) = {halve, square};
    Sample sample = moved(given, make_float4(x, 2, 3, 4));
    auto scaled = [=](auto value) { return value * x; };
    float sum = shape->area() + steps[i % 2](x) + fraction(x, i % 5) + sample.at.x + scaled(2);
    delete static_cast<Square *>(made);
    switch (i % 6) {
    case 0:
        sum += 1;
        break;
    case 1:
        sum *= 1.1f;
    case 2:
        sum += sample.flags;
        break;
    case 4:
        sum += cuCabsf(cuCmulf(make_cuComplex(x, 1), make_cuComplex(2, x)));
        break;
    default:
        sum += sample.kind;
    }
    assert(sum > 0 && saturate(3) == 0.75);
    if (i == 7)
        printf("%s %d %f\n", "sum", i, sum);
    return sum + sample.weight;
}

__device__ float signs_by_bits(float x)
{
    float third = -x / 3, size = __uint_as_float(__float_as_uint(third) & 0x7fffffff);
    double wide = size / 7.0;
    wide = __hiloint2double(__double2hiint(wide), __double2loint(wide));
    union {
        float value;
        int bits;
    } flipped = {size};
    flipped.bits ^= 1 << 31;
    return wide - flipped.value;
}

__device__ void add_by_swapping(float *total, float term)
{
    int seen = __float_as_int(*total), expected;
    do {
        expected = seen;
        seen = atomicCAS((int *)total, expected, __float_as_int(__int_as_float(expected) + term));
    } while (seen != expected);
}

__device__ float intrinsics(float x)
{
    float s, c, v[] = {x, 2, 3};
    __sincosf(x, &s, &c);
    float sum = __expf(x) + __logf(x + 2) + __powf(x, 1.5f) + __fdividef(1, x) + s + c + __tanf(x);
    sum += __fadd_rd(x, 0.1f) + __fmaf_ru(x, x, x) + __saturatef(2 * x) + __frcp_rn(x) + rsqrtf(x);
    sum += sinpif(x) + normcdff(x) + erff(erfinvf(x)) + rcbrtf(x) + norm3df(x, 1, 2) + erfcxf(x);
    return sum + normf(3, v) + rnormf(3, v) + __double2float_rz(__dmul_ru(x, 0.3));
}

float plain(float x)
{
    float sum = expf(x) + logf(x + 2) + powf(x, 1.5f) + 1 / x + sinf(x) + cosf(x) + tanf(x);
    sum += x + 0.1f + x * x + x + fminf(2 * x, 1) + 1 / x + 1 / sqrtf(x);
    sum += sin(acos(-1.0) * x) + erfc(-x / sqrt(2.0)) / 2 + x + 1 / cbrtf(x) + sqrtf(x * x + 5);
    return sum + expf(x * x) * erfcf(x) + sqrtf(x * x + 13) + 1 / sqrtf(x * x + 13) + x * 0.3;
}

const Sample first = {2, 0.3, {0.7f, 0, 0}, 3};

__global__ void each(float *library, double *precise, float *features, float *bits, float *extremes,
                     float *fast, const float *x, int n, Sample given)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        library[i] = all_of_math(x[i]);
        precise[i] = all_of_math<double>(__ldg(x + i));
        features[i] = all_of_cpp(x[i], i, given);
        bits[i] = signs_by_bits(x[i]);
        fast[i] = intrinsics(x[i]);
        atomicMax((int *)&extremes[0], __float_as_int(x[i] / 1.3f));
        atomicMin((unsigned *)&extremes[1], __float_as_uint(x[i] / 1.3f));
        add_by_swapping(&extremes[2], x[i] / 3);
    }
}

void launch(float *library, double *precise, float *features, float *bits, float *extremes,
            float *fast, const float *x, int n)
{
    cudaDeviceProp device;
    cudaFuncAttributes kernel;
    int grid, block, resident;
    size_t free, total;
    cudaGetDeviceProperties(&device, 0);
    cudaFuncGetAttributes(&kernel, each);
    cudaMemGetInfo(&free, &total);
    cudaOccupancyMaxPotentialBlockSize(&grid, &block, each, 0, 64);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, each, block, 0);
    assert(device.warpSize == 32 && device.major >= 7 && free <= total && resident > 0);
    assert(block == 64 && block <= kernel.maxThreadsPerBlock && grid >= device.multiProcessorCount);
    cudaDeviceSetLimit(cudaLimitStackSize, 4096);
    each<<<2, block>>>(library, precise, features, bits, extremes, fast, x, n, first);
}

void serial(float *library, double *precise, float *features, float *bits, float *extremes,
            float *fast, const float *x, int n)
{
    for (int i = 0; i < n; i++) {
        library[i] = all_of_math(x[i]);
        precise[i] = all_of_math<double>(x[i]);
        features[i] = all_of_cpp(x[i], i, first);
        bits[i] = x[i] / 3 / 7.0 + x[i] / 3;
        fast[i] = plain(x[i]);
        extremes[0] = fmaxf(extremes[0], x[i] / 1.3f);
        extremes[1] = fminf(extremes[1], x[i] / 1.3f);
        extremes[2] += x[i] / 3;
    }
}
