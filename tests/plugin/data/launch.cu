// nvcc's host code. The guest prints the calls of lines from 1000 on.
__global__ void kernel(float3 by, float x, float *out)
{
    *out = by.y * x;
}

int main(int count, char **)
{
    float *out, t = 1.0f / (count + 2);
#line 1000
    cudaMalloc(&out, 4);
    kernel<<<1, 1>>>(make_float3(0, t, 0), 0.1f, out);
}
