__global__ void decibels(const float *power, float *level)
{
    level[threadIdx.x] = 20.0f * log10f(power[threadIdx.x]);
}
