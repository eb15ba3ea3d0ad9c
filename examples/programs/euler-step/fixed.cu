// A copper rod that is hot in the middle cools in air, by forward Euler steps.
// usage: heat [CELLS [STEPS]]
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

__global__ void heat_step(const float *u, float *next, float fourier, float cooling, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < 1 || i >= n - 1)
        return;
    float curvature = (u[i - 1] - u[i]) + (u[i + 1] - u[i]);
    float excess = u[i] - 293.15f;
    next[i] = u[i] + fourier * curvature - cooling * excess;
}

// The CPU works in place, and keeps the left neighbour's old value in `west`.
static void heat_step_cpu(float *u, float fourier, float cooling, int n)
{
    float west = u[0];
    for (int i = 1; i < n - 1; i++) {
        float here = u[i];
        u[i] += fourier * (west - 2 * here + u[i + 1]) + cooling * (293.15f - here);
        west = here;
    }
}

int main(int argc, char **argv)
{
    const int n = argc > 1 ? atoi(argv[1]) : 500, steps = argc > 2 ? atoi(argv[2]) : 40;
    const float alpha = 1.11e-4f, dt = 0.2f, dx = 0.01f;
    const float fourier = alpha * dt / (dx * dx), cooling = 0.002f * dt;
    const size_t bytes = n * sizeof(float);
    std::vector<float> cpu(n), gpu(n);
    for (int i = 0; i < n; i++) {
        float x = (i - n / 2) * dx;
        cpu[i] = 300 + 200 * expf(-4 * x * x);
    }

    float *u, *next;
    cudaMalloc(&u, bytes);
    cudaMalloc(&next, bytes);
    cudaMemcpy(u, cpu.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(next, cpu.data(), bytes, cudaMemcpyHostToDevice);
    for (int step = 0; step < steps; step++) {
        heat_step<<<(n + 127) / 128, 128>>>(u, next, fourier, cooling, n);
        std::swap(u, next);
    }
    cudaMemcpy(gpu.data(), u, bytes, cudaMemcpyDeviceToHost);
    cudaFree(u);
    cudaFree(next);
    if (cudaError_t error = cudaGetLastError()) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        return 2;
    }

    for (int step = 0; step < steps; step++)
        heat_step_cpu(cpu.data(), fourier, cooling, n);
    int wrong = 0;
    for (int i = 0; i < n; i++)
        if (fabsf(gpu[i] - cpu[i]) > 1e-4f * cpu[i])
            wrong++;
    printf("the middle is at %.2f K\n%s\n", gpu[n / 2], wrong ? "FAILED" : "PASSED");
    return wrong != 0;
}
