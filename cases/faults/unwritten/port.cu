__global__ void to_kelvin(const float *celsius, float *kelvin, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        kelvin[i] = celsius[i] + 273.15f;
}
