// tests/cudart/calls/common.cuh: what every family of calls uses: the macros that print, and the
// kernels.
#pragma once
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A call's code, and the last error that it leaves, where that differs.
static __attribute__((noinline)) void answer(const char *call, cudaError_t code)
{
    cudaError_t last = cudaGetLastError();
    printf(last == code ? "%s: %d\n" : "%s: %d, last %d\n", call, code, last);
}

static __attribute__((noinline)) void value(const char *text, long long number)
{
    printf("%s = %lld\n", text, number);
}

#define CALL(...) answer(#__VA_ARGS__, __VA_ARGS__)
#define LAUNCH(...) (__VA_ARGS__, answer(#__VA_ARGS__, cudaPeekAtLastError()))
#define SHOW(...) value(#__VA_ARGS__, (long long)(__VA_ARGS__))

#if CUDART_VERSION >= 13000
#define EDGES NULL,
#define WHERE {cudaMemLocationTypeDevice, 0}, 0
#else
#define WHERE 0
#define EDGES
#endif

static const cudaMemcpyKind H2D = cudaMemcpyHostToDevice, D2H = cudaMemcpyDeviceToHost,
                            D2D = cudaMemcpyDeviceToDevice, H2H = cudaMemcpyHostToHost,
                            ANY = cudaMemcpyDefault;
static const cudaFuncAttribute DYNAMIC = cudaFuncAttributeMaxDynamicSharedMemorySize;
static const size_t TOO_MUCH = (size_t)1 << 42;

__device__ int table[8] = {1, 2, 3, 4, 5, 6, 7, 8};
__constant__ int factors[4];
static int not_a_symbol[4];

__global__ void idle()
{
}
__global__ void fill(int *p, int v)
{
    p[threadIdx.x] = v + threadIdx.x;
}
__global__ void scale(int *p)
{
    p[threadIdx.x] = table[threadIdx.x] * factors[threadIdx.x];
}
__global__ void __launch_bounds__(128) bounded()
{
}
__global__ void __cluster_dims__(2, 1, 1) paired()
{
}
__global__ void roomy(int *p)
{
    __shared__ int row[1000];
    if (!p)
        return;
    row[threadIdx.x] = threadIdx.x;
    __syncthreads();
    p[threadIdx.x] = row[blockDim.x - 1 - threadIdx.x];
}

static int sum(const int *p, int n)
{
    unsigned total = 0;
    for (int i = 0; i < n; i++)
        total = total * 31 + p[i];
    return total % 1000003;
}

static void kind_of(const char *name, const void *p)
{
    cudaPointerAttributes a;
    cudaError_t code = cudaPointerGetAttributes(&a, p);
    printf("%s: %d, type %d, device %d, on device %d, on host %d\n", name, code, a.type, a.device,
           a.devicePointer ? 1 + (a.devicePointer != p) : 0,
           a.hostPointer ? 1 + (a.hostPointer != p) : 0);
}
