// CPU property libraries keep one state object: update it, then ask it for properties.
#include "../../flash/port/kernels.cu"

__device__ state current;

__global__ void pressures(const real *rho, const real *u, real *p)
{
    int id = threadIdx.x;
    current = flash(co2, PAIR_DU, rho[id], u[id]); // <-- every thread updates the one object,
    p[id] = current.p;                             // <-- and reads whichever update came last
}
