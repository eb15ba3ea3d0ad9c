constexpr int TILE = 16;

// c = a b by tiles in shared memory. Tiles that overhang a matrix are filled up with zeros.
__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y;
    int column = blockIdx.x * TILE + x;
    float sum = 0.0f;
    for (int start = 0; start < k; start += TILE) {
        a_tile[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0.0f;
        b_tile[y][x] = column < n && start + y < k ? b[(start + y) * n + column] : 0.0f;
        __syncthreads();
        for (int j = 0; j < TILE; j++)
            sum += a_tile[y][j] * b_tile[j][x];
        __syncthreads();
    }
    if (row < m && column < n)
        c[row * n + column] = sum;
}
