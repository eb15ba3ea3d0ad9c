// Each block sums 2 * blockDim.x values by a binary tree in dynamic shared memory.
__global__ void tree_sums(const float *x, float *sums, int n)
{
    extern __shared__ float node[];
    int t = threadIdx.x;
    int first = 2 * blockIdx.x * blockDim.x + t;
    int second = first + blockDim.x;
    node[t] = (first < n ? x[first] : 0.0f) + (second < n ? x[second] : 0.0f);
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half)
            node[t] += node[t + half];
    }
    if (t == 0)
        sums[blockIdx.x] = node[0];
}
