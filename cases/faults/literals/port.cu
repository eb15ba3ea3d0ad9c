__global__ void decay(float *amount, int steps)
{
    float left = amount[threadIdx.x];
    for (int s = 0; s < steps; s++)
        left *= 0.9998f; // <-- exp(-0.0002) rounded to float, or 1 - 0.0002?
    amount[threadIdx.x] = left;
}
