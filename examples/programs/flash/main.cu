// Finds the pressure, temperature and sound speed of water, from the densities and internal
// energies in a file, on the GPU and on the CPU. The solvers are those of cases/flash.
// usage: flash STATES
#include <cmath>
#include <cstdio>
#include <fstream>
#include <vector>

#include "port/kernels.cu"

extern "C" void flash_cells(int fluid, int n, const double *rho, const double *u, double *p,
                            double *T, double *s, double *dpdrho_u, double *dpdu_rho,
                            double *dTdrho_u, double *dTdu_rho, double *c2, double *c2_vapour,
                            int *status);

enum { RHO, U, P, T, S, DPDRHO_U, DPDU_RHO, DTDRHO_U, DTDU_RHO, C2, C2_VAPOUR, FIELDS };

static void check(cudaError_t error)
{
    if (error != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        exit(2);
    }
}

int main(int argc, char **argv)
{
    std::vector<double> cpu[FIELDS];
    std::ifstream states(argc == 2 ? argv[1] : "");
    for (double rho, u; states >> rho >> u;) {
        cpu[RHO].push_back(rho);
        cpu[U].push_back(u);
    }
    const int n = cpu[RHO].size();
    if (n == 0) {
        fprintf(stderr,
                "usage: flash STATES, a file with rho in kg/m3 and u in J/kg on each line\n");
        return 2;
    }

    std::vector<real> gpu[FIELDS];
    real *d[FIELDS];
    int *d_status;
    check(cudaMalloc(&d_status, n * sizeof(int)));
    for (int k = 0; k < FIELDS; k++) {
        cpu[k].resize(n);
        gpu[k].assign(cpu[k].begin(), cpu[k].end());
        check(cudaMalloc(&d[k], n * sizeof(real)));
        check(cudaMemcpy(d[k], gpu[k].data(), n * sizeof(real), cudaMemcpyHostToDevice));
    }
    Cells cells = {d[RHO],      d[U],        d[P],        d[T],  d[S],         d[DPDRHO_U],
                   d[DPDU_RHO], d[DTDRHO_U], d[DTDU_RHO], d[C2], d[C2_VAPOUR], d_status};
    flash_cells<<<(n + 63) / 64, 64>>>(WATER, n, cells);
    check(cudaGetLastError());
    for (int k = 0; k < FIELDS; k++) {
        check(cudaMemcpy(gpu[k].data(), d[k], n * sizeof(real), cudaMemcpyDeviceToHost));
        check(cudaFree(d[k]));
    }
    check(cudaFree(d_status));

    std::vector<int> status(n);
    flash_cells(WATER, n, &cpu[RHO][0], &cpu[U][0], &cpu[P][0], &cpu[T][0], &cpu[S][0],
                &cpu[DPDRHO_U][0], &cpu[DPDU_RHO][0], &cpu[DTDRHO_U][0], &cpu[DTDU_RHO][0],
                &cpu[C2][0], &cpu[C2_VAPOUR][0], &status[0]);

    int wrong = 0;
    for (int i = 0; i < n; i++) {
        printf("p %12.1f Pa   T %7.2f K   c %7.1f m/s\n", gpu[P][i], gpu[T][i], sqrt(gpu[C2][i]));
        for (int k : {P, T, C2})
            if (!(fabs(gpu[k][i] - cpu[k][i]) <= 1e-5 * fabs(cpu[k][i])))
                wrong++;
    }
    puts(wrong ? "FAILED" : "PASSED");
    return wrong != 0;
}
