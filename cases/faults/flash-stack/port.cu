// The fits are poor near the critical point, so this saturation solver starts from a flash at a
// lower temperature. That flash needs the saturation solver, and so on down.
#include "../../flash/port/kernels.cu"

__device__ __noinline__ Phase flash_QT(real Q, real T);

__device__ __noinline__ bool saturation(Saturation &sat, real T) // <-- a large frame,
{
    Isotherm line(co2, T);
    Densities start = fitted_densities(line);
    if (co2.T_c - T < 1) {
        real colder = flash_QT(0, 2 * T - co2.T_c).rho; // <-- saturation calls the flash,
        real excess = 0.78 * (colder - co2.rho_c);
        start = {co2.rho_c + excess, co2.rho_c - excess};
    }
    return sat.solve(line, start);
}

__device__ __noinline__ Phase flash_QT(real Q, real T) // <-- a smaller one,
{
    Saturation sat;
    bool converged = saturation(sat, T); // <-- and the flash calls saturation
    return converged ? sat.mixture(T, Q) : Phase{NAN};
}

__global__ void mixture_density(const real *Q, const real *T, real *rho)
{
    rho[threadIdx.x] = flash_QT(Q[threadIdx.x], T[threadIdx.x]).rho;
}
