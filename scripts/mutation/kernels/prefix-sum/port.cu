constexpr int BLOCK = 64;

__global__ void scan_blocks(const int *x, int *y, int *totals, int n)
{
    __shared__ int sums[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    sums[t] = i < n ? x[i] : 0;
    for (int reach = 1; reach < BLOCK; reach *= 2) {
        __syncthreads();
        int earlier = t >= reach ? sums[t - reach] : 0;
        __syncthreads();
        sums[t] += earlier;
    }
    if (i < n)
        y[i] = sums[t];
    if (t == BLOCK - 1)
        totals[blockIdx.x] = sums[t];
}

__global__ void add_earlier(int *y, const int *totals, int n)
{
    int i = blockIdx.x * BLOCK + threadIdx.x;
    int before = 0;
    for (int b = 0; b < blockIdx.x; b++)
        before += totals[b];
    if (i < n)
        y[i] += before;
}
