__device__ float distance(const float *a, const float *b, int dims)
{
    float sum = 0.0f;
    for (int d = 0; d < dims; d++) {
        float step = a[d] - b[d];
        sum += step * step;
    }
    return sum;
}

__global__ void assign(const float *point, const float *centre, int *label, int points, int centres,
                       int dims)
{
    int p = blockIdx.x * blockDim.x + threadIdx.x;
    if (p >= points)
        return;
    const float *own = point + p * dims;
    int best = 0;
    float least = distance(own, centre, dims);
    for (int c = 1; c < centres; c++) {
        float next = distance(own, centre + c * dims, dims);
        if (next < least) {
            least = next;
            best = c;
        }
    }
    label[p] = best;
}
