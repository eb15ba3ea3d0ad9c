#include "../../../cases/flash/port/kernels.cu"

struct Figures {
    Energy ideal, residual;
    Phase phase;
};

__global__ void look_up(const int *fluid_of, const int *pair_of, const real *first, const real *T,
                        Figures *figures)
{
    int id = threadIdx.x;
    const fluid &f = fluid_numbered(fluid_of[id]);
    state found = flash(f, (input_pair)pair_of[id], first[id], T[id]);
    Isotherm line(f, T[id]);
    figures[id] = {line.ideal, line.residual(found.rho / f.rho_c), line.at(found.rho)};
    figures[id].phase.p = found.p;
}
