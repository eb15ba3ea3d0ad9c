#include <math.h>

#define AT(plane, row, col, rows, cols) (((plane) * (rows) + (row)) * (cols) + (col))

// The maximum of each 3 x 3 window, at a stride of 2.
__global__ void pool(const float *x, float *y, int height, int width)
{
    int out_rows = height / 2;
    int out_cols = width / 2;
    int col = threadIdx.x;
    if (col >= out_cols)
        return;
    int top = 2 * blockIdx.y;
    int left = 2 * col;
    float most = -INFINITY;
    for (int r = top; r < top + 3; r++)
        for (int c = left; c < left + 3; c++)
            most = fmaxf(most, x[AT(blockIdx.x, r, c, height, width)]);
    y[AT(blockIdx.x, blockIdx.y, col, out_rows, out_cols)] = most;
}
