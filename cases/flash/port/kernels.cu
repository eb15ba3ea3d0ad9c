#include "flash.cuh"

#include "../fluids/co2.h"
#include "../fluids/water.h"

enum { WATER, CO2 };

__device__ inline const fluid &fluid_numbered(int number)
{
    return number == WATER ? water : co2;
}

// A flow solver's fields, one value a cell.
struct Cells {
    const real *rho, *u;
    real *p, *T, *s, *dpdrho_u, *dpdu_rho, *dTdrho_u, *dTdu_rho, *c2, *c2_vapour;
    int *status;
};

// The main kernel: closes the flow equations from each cell's density and internal energy.
__global__ void flash_cells(int fluid_number, int n, Cells cells)
{
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    if (id >= n)
        return;
    state own = flash(fluid_numbered(fluid_number), PAIR_DU, cells.rho[id], cells.u[id]);
    cells.p[id] = own.p;
    cells.T[id] = own.T;
    cells.s[id] = own.s;
    cells.dpdrho_u[id] = own.dpdrho_u;
    cells.dpdu_rho[id] = own.dpdu_rho;
    cells.dTdrho_u[id] = own.dTdrho_u;
    cells.dTdu_rho[id] = own.dTdu_rho;
    cells.c2[id] = own.c2;
    cells.c2_vapour[id] = own.c2_vapour;
    cells.status[id] = own.status;
}

// Any fluid and any input pair, for initial and boundary conditions.
__global__ void flash_points(const int *fluid_number, const int *pair, const real *first,
                             const real *second, state *states, int n)
{
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    if (id < n)
        states[id] =
            flash(fluid_numbered(fluid_number[id]), (input_pair)pair[id], first[id], second[id]);
}
