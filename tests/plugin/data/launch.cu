// nvcc's host code. The guest prints the calls of lines from 1000 on.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

extern "C" void expect(float value, double want);

__global__ void kernel(float3 by, float x, float *out)
{
    *out = by.y * x;
}

int main(int count, char **)
{
    float *out, t = 1.0f / (count + 2);
    __half halves[2] = {t, __double2half(0.1)};
    expect(halves[count - 1] * halves[count], 1.0 / 30);
    expect(__high2float(__floats2bfloat162_rn(0, t)), 1.0 / 3);
#line 1000
    cudaMalloc(&out, 4);
    kernel<<<1, 1>>>(make_float3(0, t, 0), 0.1f, out);
}
