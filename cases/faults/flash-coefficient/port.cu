// This port has its own copy of one of water's tables, typed in from the paper.
#include "../../flash/port/kernels.cu"

// clang-format off
__constant__ const einstein_term typed_in[] = {
    {0.012436, 1.28728967},
    {0.97315, 3.53735222}, // <-- the paper has 3.53734222
    {1.2795, 7.74073708},
    {0.96956, 9.24437796},
    {0.24873, 27.5075105},
};
// clang-format on

__global__ void temperatures(const real *rho, const real *u, real *T)
{
    fluid steam = water;
    steam.einstein = typed_in;
    T[threadIdx.x] = flash(steam, PAIR_DU, rho[threadIdx.x], u[threadIdx.x]).T;
}
