// A line that a test expects to be blamed ends with its name in brackets.
#include "slips.h"

#define CLAMPED(i, n) ((i) < (n) ? (i) : (n)-1)

__global__ void row_sums(const float *x, float *y, int rows, int cols)
{
    int r = threadIdx.x;
    int base = r * rows; // [stride]
    float sum = 0;
    for (int c = 0; c < cols; c++)
        sum += x[base + c]; // [row]
    y[r] = sum;
}

__global__ void true_row_sums(const float *x, float *y, int rows, int cols)
{
    float sum = 0;
    for (int c = 0; c < cols && threadIdx.x < rows; c++)
        sum += x[threadIdx.x * cols + c];
    if (threadIdx.x < rows)
        y[threadIdx.x] = sum;
}

__global__ void late_sum(const float *x, float *y, int n)
{
    float sum = 0;
    for (int i = 1; i < n; i++) // [late]
        sum += x[i];
    *y = sum;
}

template <int half> __global__ void short_sum(const float *x, float *y, int last)
{
    float sum = 0;
    for (int i = 0; i < last; i++) // [short]
        sum += x[i];
    *y += sum / 2;
}

__global__ void warp_sum(const float *x, float *y)
{
    float sum = x[threadIdx.x];
    for (int offset = 8; offset > 0; offset /= 2) // [distance]
        sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (threadIdx.x == 0)
        *y = sum;
}

__global__ void reverse(const float *x, float *y, int n)
{
    int i = threadIdx.x;
    int to = (n - i) % n; // [mirror]
    y[to] = x[i];
}

__global__ void rotate_through_shared(const float *x, float *y, int n)
{
    __shared__ int from[32];
    int i = threadIdx.x;
    from[i] = (i + 2) % n; // [shared]
    __syncthreads();
    y[i] = x[from[i]];
}

__device__ int at(int row, int col, int rows, int cols)
{
    int start = col * cols; // [helper]
    return start + row;
}

__global__ void transpose(const float *x, float *y, int rows, int cols)
{
    int r = threadIdx.y, c = threadIdx.x;
    y[at(r, c, rows, cols)] = x[r * cols + c];
}

__global__ void copy_rows(const float *x, float *y, int rows, int cols)
{
    int r = threadIdx.y, c = threadIdx.x;
    int to = r * cols + c; // [transposed]
    y[to] = x[r * cols + c];
}

__global__ void copy_tile(const float *x, float *y, int side)
{
    __shared__ float tile[4][5];
    int r = threadIdx.y, c = threadIdx.x, i = r * side + c;
    tile[r][c] = x[i]; // [tile]
    __syncthreads();
    y[i] = tile[r][c]; // [tile]
}

__global__ void next_one(const float *x, float *y, int n)
{
    int i = threadIdx.x;
    y[i] = x[CLAMPED(i + 2, n)]; // [macro]
}

__global__ void twice(const float *x, float *y, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = 2 * x[i];
}

__global__ void twice_but_last(const float *x, float *y, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n - 1) // [guard]
        return;
    y[i] = 2 * x[i];
}

__global__ void clip(const float *x, float *y, float limit)
{
    float r = x[threadIdx.x];
    if (fabsf(r) > limit) // [clip]
        r = limit;        // [clip]
    y[threadIdx.x] = r / 3;
}

__global__ void unfloored(const float *x, float *y)
{
    float excess = x[threadIdx.x] - 1; // [floor]
    y[threadIdx.x] = excess * excess;
}

__global__ void count_bins(const float *x, int *k)
{
    int bin = 0;
    if (x[threadIdx.x] >= 4) // [bin]
        bin = 1;
    atomicAdd(&k[bin], 1);
}

__global__ void faint_term(const float *x, float *y, int n)
{
    int i = threadIdx.x;
    int other = (i + 2) % n; // [faint]
    y[i] = x[i] + 0x1p-30f * x[other];
}

__global__ void scrambled(const float *x, float *y, int n)
{
    int i = threadIdx.x;
    int other = (i * 3 + 7) % n; // [scrambled index]
    y[i] = x[other];             // [scrambled store]
}

void port(int which, data a)
{
    int cols = a.steps, rows = cols ? a.n / cols : 0;
    int blocks = a.n / 32; // [grid]
    if (which == SHORT_LOOP || which == BINS)
        cudaMemset(which == BINS ? (void *)a.k : a.y, 0, a.n * sizeof(float));
    switch (which) {
    case ROW_STRIDE:
        return row_sums<<<1, rows>>>(a.x, a.y, rows, cols);
    case LATE_LOOP:
        return late_sum<<<1, 1>>>(a.x, a.y, a.n);
    case SHORT_LOOP: {
        int last = a.n;
        short_sum<0><<<1, 1>>>(a.x, a.y, --last);
        return short_sum<1><<<1, 1>>>(a.x, a.y, last);
    }
    case SHUFFLE_DISTANCE:
        return warp_sum<<<1, 32>>>(a.x, a.y);
    case MIRRORED_STORE:
        return reverse<<<1, a.n>>>(a.x, a.y, a.n);
    case SHARED_INDEX:
        return rotate_through_shared<<<1, a.n>>>(a.x, a.y, a.n);
    case HELPER:
        return transpose<<<1, dim3(cols, rows)>>>(a.x, a.y, rows, cols);
    case TRANSPOSED:
        return copy_rows<<<1, dim3(cols, rows)>>>(a.x, a.y, rows, cols);
    case TRANSPOSED_TILE:
        return copy_tile<<<1, dim3(cols, rows)>>>(a.x, a.y, cols);
    case MACRO:
        return next_one<<<1, a.n>>>(a.x, a.y, a.n);
    case SWAPPED_ARGUMENTS:
        return true_row_sums<<<1, 32>>>(a.x, a.y, cols, rows); // [arguments]
    case ROUNDED_GRID:
        return twice<<<blocks, 32>>>(a.x, a.y, a.n); // [launch]
    case SHARED_GRID:
        twice<<<blocks, 32>>>(a.x, a.y, a.n);
        return twice<<<blocks, 32>>>(a.y, a.y, a.n);
    case TIGHT_GUARD:
        return twice_but_last<<<blocks + 1, 32>>>(a.x, a.y, a.n); // [guarded launch]
    case ONE_SIDED_CLIP:
        return clip<<<1, a.n>>>(a.x, a.y, 1.5f);
    case NO_FLOOR:
        return unfloored<<<1, a.n>>>(a.x, a.y);
    case BINS:
        return count_bins<<<1, a.n>>>(a.x, a.k);
    case FAINT_TERM:
        return faint_term<<<1, a.n>>>(a.x, a.y, a.n);
    default:
        return scrambled<<<1, a.n>>>(a.x, a.y, a.n);
    }
}
