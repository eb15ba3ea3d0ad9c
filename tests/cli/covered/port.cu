// After "//:" stands what the case must find of a line: see ../test_coverage.py.
#include <cassert>
#include <cooperative_groups.h>
#include <cstdio>
#include <cstdlib>

#define CHECK(call) check_status(call)
#define LARGER(a, b) ((a) > (b) ? (a) : (b))

inline void check_status(cudaError_t status)
{
    if (status != cudaSuccess) { //: run
        puts("a call failed");   //: absent
        exit(status);            //: absent
    }
}

template <bool doubles> __device__ float scaled(float x)
{
    if (doubles)      //: run
        return 2 * x; //: absent
    return x;         //: run
}

template <typename T> __device__ T clamped(T x, T most)
{
    if (x > most)    //: both
        return most; //: run
    return x;
}

__device__ float chosen(bool first, float x)
{
    if (first)        //: true
        return x;     //: run
    return x * x + 1; //: never
}

__device__ __forceinline__ float copied(float x)
{
    return x < 0 ? -x : x; //: false
}

__device__ float rare(float x) //: never
{
    return chosen(false, x); //: never
}

__host__ __device__ float shared_by_both(float x)
{
    return x > 100 ? 0 : x; //: false
}

__global__ void kernel(float *y, const float *x, int n, int mode)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, unused = 0;
    if (i >= n)                    //: false
        return;                    //: never
    assert(n > 0 && x);            //: run
    float v = scaled<false>(x[i]); //: run
    if (!(v > 0))                  //: false
        v = rare(v);               //: never
    if (i < 5 && v > 0)            //: both, true
        unused++;
    if (n < 0 || !(i == 7) || v < 0) //: false, both, false
        unused++;
    bool inside = v > 0 && i > 2;                       //: true, both
    v = chosen(true, copied(v)) * copied(1.0f + 0 * v); //: run
    v = LARGER(v, 0.5f);                                //: true
    v = clamped(v, 9.0f) + 0 * clamped(i, 3);
    for (int k = 0; k < 4; k++) { //: true
        if (k == 0)               //: both
            continue;             //: run
        if (k == 2)               //: both
            break;
    }
    unused += cooperative_groups::coalesced_threads().shfl(0, 0); //: run
    // clang-format off
    if (v < 0) //: false
        unused = 0; else unused--; //: run
    // clang-format on
    do
        unused--;
    while (unused > 100); //: false
    switch (mode) {       //: case 2
    case 1:
        v = 0; //: never
        break; //: never
    case 2:
        unused += inside; //: run
        break;
    default:
        v = 1; //: never
    }
    y[i] = shared_by_both(v) + (unused > 50); //: run
}

__global__ void fallback(float *y) //: never
{
    y[0] = 0; //: never
}

__global__ void another_cases(float *y) //: absent
{
    y[0] = 1; //: absent
}

void launch(float *y, const float *x, int n, int mode)
{
    if (n % 32)                            //: false
        fallback<<<1, 1>>>(y);             //: never
    kernel<<<n / 32, 32>>>(y, x, n, mode); //: run
    CHECK(cudaDeviceSynchronize());        //: run
}

int main() //: absent
{
    float *x, *y, sum = 0;
    CHECK(cudaMallocManaged(&x, 64 * sizeof *x));
    CHECK(cudaMallocManaged(&y, 64 * sizeof *y));
    for (int i = 0; i < 64; i++)
        x[i] = 1 + i / 64.0f;
    launch(y, x, 64, 2);
    for (int i = 0; i < 64; i++)
        sum += y[i];
    printf("%f\n", sum);
    if (sum < 0)
        another_cases<<<1, 1>>>(y);
    exit(0);
}
