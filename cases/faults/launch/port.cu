__global__ void brighten(float *image, float gain, int side)
{
    image[threadIdx.y * side + threadIdx.x] *= gain;
}
