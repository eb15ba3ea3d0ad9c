// One forward Euler step of u_t = alpha u_xx. Both ends are held at their temperature.
__global__ void heat_step(const float *u, float *next, float alpha, float dt, float dx, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    if (i == 0 || i == n - 1) {
        next[i] = u[i];
        return;
    }
    float fourier = alpha * dt / (dx * dx);
    float curvature = (u[i - 1] - u[i]) + (u[i + 1] - u[i]);
    next[i] = u[i] + fourier * curvature;
}
