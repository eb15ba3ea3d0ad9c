// Counts the samples in each of 16 bins.
__global__ void histogram(const int *bin_of, int *counts, int n)
{
    __shared__ int tally[16];
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        atomicAdd(&tally[bin_of[i]], 1); // <-- nothing has set tally to zero
    __syncthreads();
    if (threadIdx.x < 16)
        counts[threadIdx.x] = tally[threadIdx.x]; // <-- and here its garbage reaches the output
}
