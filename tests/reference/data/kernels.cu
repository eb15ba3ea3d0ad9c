// Kernels for the executor's tests. A word in square brackets names a line.
#include <cuda_fp16.h>
#include <string.h>

#include "kernels.h"

#define KERNEL(name) __global__ void name(const float *x, float *y, int *k, int v)
#define I (int)(blockIdx.x * blockDim.x + threadIdx.x)
#define T (int)threadIdx.x
#define ALL 0xffffffffu

__device__ void pass_on(const float *x, float *y, int distance, int sync)
{
    __shared__ float s[64];
    s[T] = x[I]; // [share]
    if (sync == 1)
        __syncwarp();
    if (sync == 2)
        __syncwarp(T % 32 < 16 ? 0xffffu : 0xffff0000u);
    if (sync == 3)
        __syncthreads();
    y[I] = s[T ^ distance]; // [take]
}
KERNEL(neighbour)
{
    pass_on(x, y, v, 0);
}
KERNEL(neighbour_after_syncwarp)
{
    pass_on(x, y, v, 1);
}
KERNEL(neighbour_after_half_syncs)
{
    pass_on(x, y, v, 2);
}
KERNEL(neighbour_after_barrier)
{
    pass_on(x, y, v, 3);
}

KERNEL(overwrite_after_reads)
{
    y[I] = k[1]; // [read old]
    __syncthreads();
    if (I == v)
        k[1] = 7; // [overwrite]
}

// Of all the readers, only the first warp's are not ordered before the write.
KERNEL(overwrite_after_own_sync)
{
    y[I] = k[1];
    __syncwarp();
    if (I == 63)
        k[1] = 7; // [overwrite late]
}

KERNEL(count_atomically)
{
    atomicAdd(&k[0], 1);
}
KERNEL(count_by_block_scope)
{
    atomicAdd_block(&k[0], 1); // [block scope]
}
KERNEL(count_and_peek)
{
    atomicAdd(&k[0], 1); // [count]
    if (I == v)
        y[0] = k[0];
}

KERNEL(last_block_sums)
{
    __shared__ bool is_last;
    y[I] = x[I]; // [partial]
    if (v)
        __threadfence();
    __syncthreads();
    if (T == 0)
        is_last = atomicAdd(&k[0], 1) == gridDim.x - 1;
    __syncthreads();
    if (is_last && T == 0) {
        __threadfence();
        k[0] = 0;
        for (int i = 0; i < gridDim.x * blockDim.x; i++)
            k[1] += y[i];
    }
}

KERNEL(lock)
{
    while (atomicCAS(&k[0], 0, 1) != 0) {
    }
    if (v)
        __threadfence();
    k[1]++; // [locked]
    if (v)
        __threadfence();
    atomicExch(&k[0], 0);
}

KERNEL(same_value)
{
    k[1] = v ? 5 : I; // [same]
}
KERNEL(same_value_then_read)
{
    __shared__ float s;
    s = x[3];
    y[I] = s;
}
KERNEL(adjacent_bytes)
{
    ((char *)k)[I] += 1;
}

__device__ void add_by_swapping(float *to, float value)
{
    int old = *(int *)to, assumed;
    do {
        assumed = old;
        int sum = __float_as_int(__int_as_float(assumed) + value);
        old = atomicCAS((int *)to, assumed, sum); // [swap]
    } while (assumed != old);
}
KERNEL(swap_loop)
{
    add_by_swapping((float *)k, 1);
}

KERNEL(wait_for_last_block)
{
    if (I == gridDim.x * blockDim.x - 1)
        atomicExch(&k[0], 9);
    for (int turn = 0; atomicAdd(&k[0], 0) == 0; turn++)
        if (v == 2)
            y[I] = turn;
    y[I] = 1;
}

KERNEL(overrun_global)
{
    y[I] = x[I + v]; // [global]
}
KERNEL(overrun_shared)
{
    __shared__ float first[64], second[64];
    second[T] = 0;
    first[T + v] = 1; // [shared]
}
KERNEL(overrun_dynamic)
{
    extern __shared__ double tile[];
    tile[T] = 1; // [dynamic]
}
KERNEL(overrun_local)
{
    float weights[4] = {1, 2, 3, 4}, others[4] = {5, 6, 7, 8};
    y[I] = weights[v] + others[T % 4]; // [local]
}
KERNEL(misaligned)
{
    float4 four = *(const float4 *)(x + v); // [misaligned]
    y[I] = four.w;
}

KERNEL(unset_variable)
{
    float scale;
    if (T < v)
        scale = 2;
    y[I] = scale * x[I]; // [unset]
}
KERNEL(unset_shared)
{
    __shared__ float s[64];
    if (T < 60)
        s[T] = x[I];
    __syncthreads();
    float value = s[T]; // [unset shared]
    y[I] = T < v ? value : 0;
}
KERNEL(unset_index)
{
    int order[2];
    order[0] = 0;
    y[I] = x[order[v]]; // [unset index]
}

struct Padded {
    char tag;
    double value;
    unsigned low : 3, high : 5;
};
__noinline__ __device__ Padded through_memory(Padded p, int v)
{
    Padded copies[2];
    copies[v] = p;
    return copies[v];
}
KERNEL(padding_and_bit_fields)
{
    Padded p;
    p.tag = 1;
    p.value = x[I];
    p.low = 2;
    p.high = 3;
    Padded q = through_memory(p, v);
    y[I] = q.tag + q.value + q.low + q.high;
}

KERNEL(shuffle_from_absent)
{
    if (T >= 20)
        return;
    float next = __shfl_down_sync(ALL, x[I], 1); // [absent]
    y[I] = T < v ? next : 0;
}
KERNEL(write_even)
{
    if (I % 2 == 0)
        y[I] = 1;
}

KERNEL(split_barrier)
{
    if (T < 40)
        __syncthreads(); // [split]
    y[I] = 0;
    __syncthreads();
}
KERNEL(early_exit)
{
    if (T < 40)
        __syncthreads(); // [skipped]
}
KERNEL(absent_lanes)
{
    if (T % 2)
        __syncwarp(); // [waits]
    __syncthreads();
}
KERNEL(endless_loop)
{
    float t = 16777000;
    while (t < 16777216.0f + v) // [endless]
        t += 1;
    y[I] = t;
}
KERNEL(endless_barriers)
{
    for (int left = 20000; left >= 0; left = v ? left - 1 : left / 2) // [halving]
        __syncthreads();
}
KERNEL(endless_wait)
{
    while (atomicAdd(&k[0], 0) == 0) { // [spin]
    }
}

__noinline__ __device__ float descend(const float *x, int depth)
{
    volatile float room[32];
    room[depth & 31] = x[0];
    return depth == 0 ? 0 : descend(x, depth - 1) * room[depth & 31]; // [descend]
}
KERNEL(recursion)
{
    y[I] = descend(x, v);
}
KERNEL(promotion)
{
    y[I] = x[I] * 0.3; // [promotion]
}
KERNEL(texture_query)
{
    if (v)
        asm volatile("txq.width.b32 %0, [%1];" : "=r"(k[0]) : "l"(0ull)); // [texture]
}

struct Pair {
    float first, second;
};
// Each route moves x / 3 in another disguise.
KERNEL(third_by_route)
{
    __shared__ float4 fours[64];
    float third = x[I] / 3, copy[5];
    char bytes[4];
    if (v == 0)
        y[I] = __shfl_xor_sync(ALL, __shfl_xor_sync(ALL, (double)x[I] / 3, 1), 1);
    if (v == 1) {
        fours[T] = make_float4(0, third, 1, 2);
        float4 back = fours[T];
        y[I] = back.y;
    }
    if (v == 2) {
        copy[4] = third;
        memcpy(copy, copy + 4, v * 2);
        y[I] = copy[0];
    }
    for (int b = 0; v == 3 && b < 4; b++)
        ((char *)&y[I])[b] = bytes[b] = ((char *)&third)[b];
    if (v == 4)
        y[I] = __high2float(__lowhigh2highlow(__floats2half2_rn(third, 7)));
    if (v == 5)
        y[I] = __int_as_float(__float_as_int(-third) ^ 0x80000000);
    if (v == 6) {
        Pair pair = {1 / x[I], third};
        unsigned long long both = *(unsigned long long *)&pair;
        y[I] = ((Pair *)&both)->second;
    }
    if (v == 7) {
        y[I] = 0;
        atomicMax((int *)&y[I], __float_as_int(third));
    }
    if (v == 8)
        y[I] = third * 1e30f * 1e30f / 1e30f / 1e30f;
}
KERNEL(third_by_bits)
{
    y[I] = 2 * __int_as_float(__float_as_int(v ? x[I] : x[I] / 3) & 0xffff0000); // [bits]
}
KERNEL(tenth)
{
    y[I] = 0.1f * x[I];
}
KERNEL(same_binade)
{
    y[I] = __float_as_int(x[I] / 3) >> 23 == v;
}
KERNEL(sentinel)
{
    y[I] = x[I] == 0.3f;
}
KERNEL(long_sum)
{
    float sum = 0;
    for (int step = 0; step < v; step++)
        sum += x[I] / 3; // [sum]
    y[I] = sum;
}
KERNEL(tiny_addends)
{
    add_by_swapping((float *)k, I ? 1e-9f : 1);
}
KERNEL(bytes_and_halves)
{
    __half *halves = (__half *)k;
    if (v == 0 && T == 0)
        halves[blockIdx.x] = __float2half(x[blockIdx.x] / 3);
    for (volatile int delay = 0; delay < 300; delay++) {
    }
    if (v == 1 && T == 0)
        y[blockIdx.x] = __half2float(halves[blockIdx.x]);
}

void launch(int which, int blocks, int threads, float *x, float *y, int *k, int v)
{
#define LAUNCH(name)                                                                               \
    if (which == KERNEL_##name)                                                                    \
        name<<<blocks, threads, 256>>>(x, y, k, v);
    KERNELS(LAUNCH) // [launch]
    if (which == KERNEL_tiny_addends)
        cudaMemcpy(y, k, sizeof(float), cudaMemcpyDeviceToDevice);
    if (which == KERNEL_bytes_and_halves)
        bytes_and_halves<<<blocks, threads>>>(x, y, k, 1);
    float *other = 0;
    if (which == KERNEL_USE_AFTER_FREE) {
        cudaMalloc(&other, 1024);
        cudaFree(other);
    }
    if (which == KERNEL_HOST_POINTER)
        other = new float[256]();
    if (other)
        overrun_global<<<1, 1>>>(other, y, k, 0);
}
