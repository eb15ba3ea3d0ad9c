#define CLAMPED(i, n) ((i) < 0 ? 0 : (i) >= (n) ? (n)-1 : (i))

constexpr int BLOCK = 32, RADIUS = 3;

__global__ void filter(const float *x, const float *taps, float *y, int n)
{
    __shared__ float window[BLOCK + 2 * RADIUS];
    int first = blockIdx.x * BLOCK - RADIUS;
    for (int k = threadIdx.x; k < BLOCK + 2 * RADIUS; k += BLOCK)
        window[k] = x[CLAMPED(first + k, n)];
    __syncthreads();
    int i = blockIdx.x * BLOCK + threadIdx.x;
    int centre = threadIdx.x + RADIUS;
    float sum = 0.0f;
    for (int d = -RADIUS; d <= RADIUS; d++)
        sum += taps[RADIUS - d] * window[centre + d];
    if (i < n)
        y[i] = sum;
}
