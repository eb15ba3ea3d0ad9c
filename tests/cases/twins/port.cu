// A line that a test expects to be blamed ends with its name in brackets.
#include <cstdlib>
#include <cstring>

__global__ void scale(float *y, const float *x, float by, int n)
{
    if (threadIdx.x < n)
        y[threadIdx.x] = by * x[threadIdx.x];
}

__global__ void number(int *k, int slip)
{
    k[threadIdx.x] = 3 * threadIdx.x + (slip && threadIdx.x == 5); // [numbers]
}

enum {
    SOUND,
    SHORT_GRID,
    HOST_MEMSET,
    READS_UNWRITTEN,
    WRONG_NUMBER,
    SLOPPY_HOST,
    EXITS,
    WRAPS,
    SWAPS,
    SWAPS_OVER_ZEROS
};

void wrapper(int fault, float *y, int *k, const float *x, float by, int n)
{
    float *in, *out, *staged = (float *)malloc(n * sizeof *staged);
    int *numbers;
    cudaMalloc(&in, n * sizeof *in);
    cudaMalloc(&out, n * sizeof *out);
    cudaMalloc(&numbers, n * sizeof *numbers);
    if (fault == HOST_MEMSET)
        cudaMemset(y, 0, n * sizeof *y); // [memset]
    if (fault == EXITS)
        exit(3); // [exit]
    cudaMemcpy(in, x, n * sizeof *in, cudaMemcpyHostToDevice);
    if (fault == WRAPS) {
        int share = n * 500000000; // [wraps]
        by *= share / 500000000 / (float)n;
    }
    number<<<1, n>>>(numbers, fault == WRONG_NUMBER);
    scale<<<1, n - (fault == SHORT_GRID || fault == READS_UNWRITTEN)>>>(out, in, by, n);
    cudaMemcpy(staged, numbers, n * sizeof *k, cudaMemcpyDeviceToHost);
    memcpy(k, staged, n * sizeof *k);
    if (fault == SWAPS_OVER_ZEROS)
        memset(y, 0, n * sizeof *y);
    if (fault == SWAPS || fault == SWAPS_OVER_ZEROS)
        cudaMemcpy(out, y, n * sizeof *y, cudaMemcpyHostToDevice); // [swapped]
    else
        cudaMemcpy(y, out, n * sizeof *y, cudaMemcpyDeviceToHost);
    cudaMemcpy(staged, out, n * sizeof *y, cudaMemcpyDeviceToHost);
    for (int i = 0; fault == READS_UNWRITTEN && i < n; i++)
        y[i] = staged[i] * 2 / 2; // [staged]
    for (int i = 0; fault == SLOPPY_HOST && i < n; i++)
        y[i] = (staged[i] + 4096) - 4096; // [sloppy]
    free(staged);
    cudaDeviceReset();
}
