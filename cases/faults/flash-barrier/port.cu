// Each cell's pressure less its left neighbour's, within one block.
#include "../../flash/port/kernels.cu"

__global__ void pressure_jumps(const real *rho, const real *u, real *jump, int n)
{
    __shared__ real p[64];
    int id = threadIdx.x;
    if (id < n) {
        p[id] = flash(co2, PAIR_DU, rho[id], u[id]).p;
        __syncthreads(); // <-- threads from n on never get here
        jump[id] = p[id] - p[id > 0 ? id - 1 : 0];
    }
}
