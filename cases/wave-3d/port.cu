// One leapfrog step of the acoustic wave equation. The new field overwrites the oldest one, which
// only the cell's own thread reads. The faces of the box stay as they are.
__global__ void wave_step(const float *now, float *old, const float *speed, float dt_over_dx,
                          int nx, int ny, int nz)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x < 1 || y < 1 || z < 1 || x >= nx - 1 || y >= ny - 1 || z >= nz - 1)
        return;
    int plane = nx * ny;
    int at = z * plane + y * nx + x;
    float courant = speed[at] * dt_over_dx;
    float around = now[at - 1] + now[at + 1] + now[at - nx] + now[at + nx];
    float laplacian = around + now[at - plane] + now[at + plane] - 6.0f * now[at];
    old[at] = 2.0f * now[at] - old[at] + courant * courant * laplacian;
}
