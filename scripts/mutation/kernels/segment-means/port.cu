constexpr int PARTS = 3;

// One block a segment of rows. Each row of threads sums a part of it.
__global__ void means(const int *offset, const float *x, float *mean, int features)
{
    __shared__ float part[PARTS][8];
    __shared__ int bounds[2];
    int f = threadIdx.x;
    if (threadIdx.y == 0 && f < 2)
        bounds[f] = offset[blockIdx.x + f];
    __syncthreads();
    int length = bounds[1] - bounds[0];
    float sum = 0.0f;
    for (int k = threadIdx.y; k < length && f < features; k += PARTS) {
        int row = bounds[0] + k;
        sum += x[row * features + f];
    }
    part[threadIdx.y][f] = sum;
    __syncthreads();
    if (threadIdx.y > 0 || f >= features)
        return;
    for (int p = 1; p < PARTS; p++)
        sum += part[p][f];
    mean[blockIdx.x * features + f] = sum / length;
}
