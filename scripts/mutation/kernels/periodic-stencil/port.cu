__device__ int wrap(int k, int size)
{
    if (k < 0)
        return k + size;
    return k >= size ? k - size : k;
}

__device__ int cell(int x, int y, int width, int height)
{
    int row = wrap(y, height);
    return row * width + wrap(x, width);
}

__global__ void relax(const float *u, float *v, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float west = u[cell(x - 1, y, width, height)];
    float east = u[cell(x + 1, y, width, height)];
    float north = u[cell(x, y - 1, width, height)];
    float south = u[cell(x, y + 1, width, height)];
    v[y * width + x] = 0.375f * west + 0.25f * east + 0.125f * (north + 2.0f * south);
}
