// Enough of CUDA to run the shipped kernels on the CPU, with nothing of ulpgate in it.
// Each thread is a coroutine that runs until it waits. With -DWIDE every real type is long double.
#pragma once
#include <algorithm>
#include <math.h>
#include <numeric>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>
#include <vector>

using std::swap;

// The types that inputs are rounded to, and outputs are written in, whatever the build.
typedef _Float16 true_half;
typedef float true_float;
typedef double true_double;
typedef int true_int;

#ifdef WIDE
typedef long double wide, half;
#define float wide
#define double wide
#define expf expl
#define fmaf fmal
#define fmaxf fmaxl
#define sqrtf sqrtl
#else
typedef _Float16 half;
#endif

#define __global__
#define __device__
#define __constant__
#define __noinline__
#define __shared__ static
#define rsqrtf(x) (1 / sqrtf(x))
#define __frcp_rn(x) (1 / (x))
#define __fdividef(x, y) ((x) / (y))

struct float2 {
    float x, y;
};

struct float4 {
    float x, y, z, w;
};

struct __half2 {
    half x, y;
};

inline float2 __half22float2(__half2 pair)
{
    return {pair.x, pair.y};
}

inline __half2 __floats2half2_rn(float x, float y)
{
    return {(half)x, (half)y};
}

template <typename A, typename B> auto min(A a, B b)
{
    return a < b ? a : b;
}

inline int atomicAdd(int *sum, int term)
{
    return (*sum += term) - term;
}

struct dim3 {
    unsigned x, y, z;

    dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z)
    {
    }
};

inline dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace cpu
{
enum Status { READY, AT_BARRIER, AT_SHUFFLE, DONE };
enum { MAX_THREADS = 1024, STACK = 1 << 16, GUARD = 1 << 12 };

struct Thread {
    ucontext_t context;
    Status status;
    float offered;
    char stack[STACK];
};

inline Thread threads[MAX_THREADS];
inline ucontext_t scheduler;
inline int current;
inline bool backwards = getenv("BACKWARDS");
inline float dynamic_shared[1 << 14];

inline void wait(Status status)
{
    threads[current].status = status;
    swapcontext(&threads[current].context, &scheduler);
}

inline float shuffle(float value, unsigned lane)
{
    threads[current].offered = value;
    wait(AT_SHUFFLE);
    float received = lane < 32 ? threads[current / 32 * 32 + lane].offered : value;
    wait(AT_SHUFFLE);
    return received;
}

// Wakes these threads if all that have not finished wait in the same way.
inline bool release(Thread *first, Thread *end, Status status)
{
    bool any = false;
    for (Thread *thread = first; thread < end; thread++)
        if (thread->status != status && thread->status != DONE)
            return false;
    for (Thread *thread = first; thread < end; thread++)
        if (thread->status == status) {
            thread->status = READY;
            any = true;
        }
    return any;
}

inline dim3 position(unsigned k, dim3 size)
{
    return dim3(k % size.x, k / size.x % size.y, k / (size.x * size.y));
}

// One warp runs as far as it can before the next starts, which CUDA allows.
inline void run_warp(int first, int end)
{
    do {
        for (int k = first; k < end; k++) {
            current = backwards ? first + end - 1 - k : k;
            threadIdx = position(current, blockDim);
            if (threads[current].status == READY)
                swapcontext(&scheduler, &threads[current].context);
        }
    } while (release(threads + first, threads + end, AT_SHUFFLE));
}

inline void run_block(void (*body)(), int count)
{
    for (Thread *thread = threads; thread < threads + count; thread++) {
        getcontext(&thread->context);
        thread->context.uc_stack = {thread->stack, 0, STACK};
        thread->status = READY;
        makecontext(&thread->context, body, 0);
    }
    do {
        for (int k = 0, warps = (count + 31) / 32; k < warps; k++) {
            int first = 32 * (backwards ? warps - 1 - k : k);
            run_warp(first, min(first + 32, count));
        }
    } while (release(threads, threads + count, AT_BARRIER));
    for (Thread *thread = threads; thread < threads + count; thread++)
        if (thread->status != DONE)
            abort();
}

template <typename Call> void launch(Call call, dim3 grid, dim3 block, size_t = 0)
{
    static Call *kernel;
    kernel = &call;
    gridDim = grid;
    blockDim = block;
    for (unsigned k = 0; k < grid.x * grid.y * grid.z; k++) {
        blockIdx = position(k, grid);
        run_block([] { (*kernel)(), wait(DONE); }, block.x * block.y * block.z);
    }
}

// NaNs, or -1s, before and after the elements and in them, so that a stray access shows. The NaNs
// outside have a bit that arithmetic hands on, and that native.py looks for.
template <typename T> T *allocate(long count)
{
    T *all = new T[count + 2 * GUARD];
    T outside = std::is_integral_v<T> ? (T)-1 : (T)__builtin_nan("0x4000000000000");
    std::fill(all, all + count + 2 * GUARD, outside);
    std::fill_n(all + GUARD, count, std::is_integral_v<T> ? (T)-1 : (T)NAN);
    return all + GUARD;
}

template <typename T> void check_guards(const T *buffer, long count)
{
    for (long k = 0; k < GUARD; k++)
        for (T guard : {buffer[-1 - k], buffer[count + k]})
            if (guard == guard && guard != -1)
                abort();
}

template <typename T> void print(const T *buffer, long count)
{
    for (long k = 0; k < count; k++) {
        true_double value = buffer[k];
        fwrite(&value, sizeof value, 1, stdout);
    }
}

// The draws of a case's fills. drand48 starts from the same state in every run.
inline true_double uniform(true_double low, true_double high)
{
    return low + (high - low) * drand48();
}

inline true_double loguniform(true_double low, true_double high)
{
    return exp(uniform(log(low), log(high)));
}

inline true_double randint(true_double low, true_double high)
{
    return floor(uniform(low, high));
}

inline true_double normal(true_double mean, true_double deviation)
{
    true_double radius = sqrt(-2 * log(1 - drand48()));
    return mean + deviation * radius * cos(2 * M_PI * drand48());
}
} // namespace cpu

#define __syncthreads() cpu::wait(cpu::AT_BARRIER)
#define __shfl_down_sync(mask, value, offset) cpu::shuffle(value, cpu::current % 32 + (offset))
#define __shfl_xor_sync(mask, value, flip) cpu::shuffle(value, cpu::current % 32 ^ (flip))
