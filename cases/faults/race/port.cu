// Reverses each row through shared memory.
__global__ void mirror(const float *in, float *out)
{
    __shared__ float row[128];
    int t = threadIdx.x, start = blockIdx.x * 128;
    row[t] = in[start + t];        // <-- a __syncthreads() must follow this write,
    out[start + t] = row[127 - t]; // <-- or this may read before another warp has written
}
