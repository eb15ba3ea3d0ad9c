__global__ void decay(float *amount, int steps)
{
    float left = amount[threadIdx.x];
    for (int s = 0; s < steps; s++)
        left *= 0.99980002f; // <-- exp(-0.0002), as near as a float comes
    amount[threadIdx.x] = left;
}
