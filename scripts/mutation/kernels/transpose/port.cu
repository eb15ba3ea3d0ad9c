constexpr int SIDE = 16, ROWS_AT_ONCE = 4;

__global__ void transpose_tiles(const float *a, float *b, int rows, int cols)
{
    __shared__ float tile[SIDE][SIDE + 1];
    int col = blockIdx.x * SIDE + threadIdx.x;
    int top = blockIdx.y * SIDE;
    for (int r = threadIdx.y; r < SIDE; r += ROWS_AT_ONCE)
        if (col < cols && top + r < rows)
            tile[r][threadIdx.x] = a[(top + r) * cols + col];
    __syncthreads();
    int row = top + threadIdx.x;
    int left = blockIdx.x * SIDE;
    for (int c = threadIdx.y; c < SIDE; c += ROWS_AT_ONCE)
        if (row < rows && left + c < cols)
            b[(left + c) * rows + row] = tile[threadIdx.x][c];
}

void transpose(const float *a, float *b, int rows, int cols)
{
    int across = (cols + SIDE - 1) / SIDE;
    int down = (rows + SIDE - 1) / SIDE;
    transpose_tiles<<<dim3(across, down), dim3(SIDE, ROWS_AT_ONCE)>>>(a, b, rows, cols);
}
