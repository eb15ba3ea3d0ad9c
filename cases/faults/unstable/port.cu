// The logistic map, which is chaotic at this growth rate.
__global__ void breed(float *population, float growth, int generations)
{
    float x = population[threadIdx.x];
    for (int g = 0; g < generations; g++)
        x = growth * x * (1.0f - x); // <-- each generation multiplies the error by about 1.6
    population[threadIdx.x] = x;
}
