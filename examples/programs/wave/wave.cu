// A pressure pulse in a box of two rock layers: wave.f90, ported to the GPU and to float.
// Writes the pressure down a borehole through the source to borehole.txt.
#include <cmath>
#include <cstdio>
#include <utility>
#include <vector>

constexpr int NX = 18, NY = 14, NZ = 12, STEPS = 10;

__host__ __device__ inline int cell(int x, int y, int z)
{
    return (z * NY + y) * NX + x;
}

// One leapfrog step. The new field overwrites the oldest one, and the faces stay as they are.
__global__ void wave_step(const float *now, float *old, const float *speed, float dt_over_dx)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x < 1 || y < 1 || z < 1 || x >= NX - 1 || y >= NY - 1 || z >= NZ - 1)
        return;
    int at = cell(x, y, z);
    float courant = speed[at] * dt_over_dx;
    float around = now[at - 1] + now[at + 1] + now[at - NX] + now[at + NX];
    float laplacian = around + now[at - NX * NY] + now[at + NX * NY] - 6.0f * now[at];
    old[at] = 2.0f * now[at] - old[at] + courant * courant * laplacian;
}

static float *on_device(const std::vector<float> &field)
{
    float *copy;
    cudaMalloc(&copy, field.size() * sizeof(float));
    cudaMemcpy(copy, field.data(), field.size() * sizeof(float), cudaMemcpyHostToDevice);
    return copy;
}

int main()
{
    const float dt = 0.001f, dx = 8.0f;
    std::vector<float> pressure(NX * NY * NZ), rock(NX * NY * NZ);
    for (int z = 0; z < NZ; z++)
        for (int y = 0; y < NY; y++)
            for (int x = 0; x < NX; x++) {
                int distance2 = (x - 8) * (x - 8) + (y - 7) * (y - 7) + (z - 5) * (z - 5);
                pressure[cell(x, y, z)] = expf(-distance2 / 6.0f);
                rock[cell(x, y, z)] = z < 7 ? 2200 : 3600;
            }

    float *now = on_device(pressure), *old = on_device(pressure), *speed = on_device(rock);
    dim3 block(8, 4, 4), grid((NX + 7) / 8, (NY + 3) / 4, (NZ + 3) / 4);
    for (int step = 0; step < STEPS; step++) {
        wave_step<<<grid, block>>>(now, old, speed, dt / dx);
        std::swap(now, old);
    }
    cudaMemcpy(pressure.data(), now, pressure.size() * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(now);
    cudaFree(old);
    cudaFree(speed);
    if (cudaError_t error = cudaGetLastError()) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        return 2;
    }

    FILE *out = fopen("borehole.txt", "w");
    if (!out) {
        perror("borehole.txt");
        return 2;
    }
    for (int z = 0; z < NZ; z++)
        fprintf(out, "%6.1f %10.5f\n", z * dx, pressure[cell(8, 7, z)]);
    return fclose(out) != 0;
}
