/* The kernel that someone would write to sweep one function. Prints its seconds and the worst
 * error. Compile with -DSINGLE=expf(x) -DDOUBLE=exp(x). */
#include <cstdio>

__device__ double wide(double x)
{
    return DOUBLE;
}

__global__ void sweep(unsigned long long *worst_bits)
{
    double worst = 0;
    for (unsigned k = 0; k < 256; k++) {
        float x = __uint_as_float(blockIdx.x << 16 | k << 8 | threadIdx.x), got = SINGLE;
        double want = wide(x);
        int exponent = max((__double2hiint(want) >> 20 & 0x7ff) - 1023, -126);
        if (isfinite(got))
            worst = fmax(worst, fabs(got - want) * __hiloint2double((1046 - exponent) << 20, 0));
    }
    for (int lanes = 16; lanes > 0; lanes /= 2)
        worst = fmax(worst, __shfl_down_sync(~0U, worst, lanes));
    if (threadIdx.x % 32 == 0)
        atomicMax(worst_bits, __double_as_longlong(worst));
}

int main()
{
    unsigned long long *bits;
    cudaEvent_t start, stop;
    cudaMalloc(&bits, sizeof *bits);
    cudaMemset(bits, 0, sizeof *bits);
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    sweep<<<1, 256>>>(bits);
    cudaEventRecord(start);
    sweep<<<65536, 256>>>(bits);
    cudaEventRecord(stop);
    double worst;
    float milliseconds;
    if (cudaMemcpy(&worst, bits, sizeof worst, cudaMemcpyDeviceToHost) != cudaSuccess)
        return 1;
    cudaEventElapsedTime(&milliseconds, start, stop);
    printf("%g %.9f\n", milliseconds / 1000, worst);
}
