// Takes 1 / x in every binade of float whose reciprocal is finite, and checks it against double.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>

__global__ void invert(const float *x, float *y, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = 1.0f / x[i]; // <-- --use_fast_math flushes subnormals, at both ends of the range
}

int main()
{
    const int binades = 255, n = 8 * binades;
    float *x, *y;
    if (cudaMallocManaged(&x, n * sizeof *x) || cudaMallocManaged(&y, n * sizeof *y)) {
        fprintf(stderr, "%s\n", cudaGetErrorString(cudaGetLastError()));
        return 2;
    }
    srand48(time(NULL));
    for (int i = 0; i < n; i++)
        x[i] = ldexpf(1 + 0.999 * drand48(), i % binades - 127);

    invert<<<(n + 255) / 256, 256>>>(x, y, n);
    if (cudaError_t error = cudaDeviceSynchronize()) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        return 2;
    }

    // The smallest reciprocals are subnormal, and have two bits fewer than the rest.
    int wrong = 0;
    for (int i = 0; i < n; i++) {
        double expected = 1.0 / x[i];
        if (!(fabs(y[i] - expected) <= 1e-6 * expected))
            wrong++;
    }
    printf("%d of %d reciprocals are off: %s\n", wrong, n, wrong ? "FAILED" : "PASSED");
    cudaFree(x);
    cudaFree(y);
    return wrong != 0;
}
