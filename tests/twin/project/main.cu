#include <stdio.h>

extern "C" float halve(float x);
extern "C" float triple(float x);
__device__ float twice(float x);

__global__ void double_all(float *values)
{
    values[threadIdx.x] = twice(values[threadIdx.x]);
}

int main(int argc, char **)
{
    int version = 0;
    cudaRuntimeGetVersion(&version);
    printf("%g with runtime %d\n", triple(halve(argc * FACTOR)), version);
}
