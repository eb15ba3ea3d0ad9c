// The continued fraction tan x = x / (1 - x^2 / (3 - x^2 / (5 - ...))), one call a level.
__device__ __noinline__ double tail(double square, int level, int depth) // <-- every call keeps
{
    if (level == depth)
        return 2 * level + 1;
    return 2 * level + 1 - square / tail(square, level + 1, depth); // <-- a frame alive here
}

__global__ void tangent(const double *x, double *y, int depth)
{
    int i = threadIdx.x;
    y[i] = x[i] / tail(x[i] * x[i], 0, depth);
}
