constexpr int LANES = 4;

// y += a x for a matrix in compressed rows, with a few lanes a row.
__global__ void multiply(const int *start, const int *column, const float *value, const float *x,
                         float *y, int rows)
{
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int row = thread / LANES;
    int lane = thread % LANES;
    float sum = 0.0f;
    if (row < rows) {
        int begin = start[row];
        int end = start[row + 1];
        for (int at = begin + lane; at < end; at += LANES) {
            int c = column[at];
            sum += value[at] * x[c];
        }
    }
    for (int distance = LANES / 2; distance > 0; distance /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, distance);
    if (row < rows && lane == 0)
        y[row] += sum;
}
