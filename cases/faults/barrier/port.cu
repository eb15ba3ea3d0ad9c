// The first half of the block hands its values to the second half.
__global__ void hand_over(const float *in, float *out)
{
    __shared__ float box[64];
    int t = threadIdx.x;
    if (t < 64) {
        box[t] = in[t];
        __syncthreads(); // <-- half of the block waits here,
    } else {
        __syncthreads(); // <-- and half here: CUDA needs all of it at the same one
        out[t - 64] = box[t - 64];
    }
}
