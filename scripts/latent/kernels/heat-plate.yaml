case.yaml: |
  description: Diffusion with mirrored edges, and a conductivity that depends on the phase.
  params: {nx: 16, ny: 16, steps: 2}
  vary: {nx: {from: 1, to: 48}, ny: {from: 1, to: 48}, steps: {from: 1, to: 6}}
  buffers:
    u:    {type: double, shape: [ny, nx], fill: "normal(300, 15)"}
    next: {type: double, shape: [ny, nx]}
  port:
    source: port.cu
    run: |
      dim3 grid((nx + 7) / 8, (ny + 7) / 8), block(8, 8);
      for (int t = 0; t + 1 < steps; t += 2) {
        diffuse<<<grid, block>>>(u, next, nx, ny);
        diffuse<<<grid, block>>>(next, u, nx, ny);
      }
      if (steps % 2) { diffuse<<<grid, block>>>(u, next, nx, ny); swap(u, next); }
  original:
    source: original.c
    run: for (int t = 0; t < steps; t++) { diffuse(u, next, nx, ny); swap(next, u); }
  check:
    u: {ulp: 64}
original.c: |
  static int mirror(int i, int n)
  {
      return n == 1 ? 0 : i < 0 ? 1 : i == n ? n - 2 : i;
  }

  void diffuse(const double *u, double *next, int nx, int ny)
  {
      for (int y = 0; y < ny; y++)
          for (int x = 0; x < nx; x++) {
              double here = u[y * nx + x], k = 0.1;
              if (here > 373.15)
                  k = 0.02;
              else if (here < 225.0)
                  k = 0.2;
              double around = u[y * nx + mirror(x - 1, nx)] + u[y * nx + mirror(x + 1, nx)] +
                              u[mirror(y - 1, ny) * nx + x] + u[mirror(y + 1, ny) * nx + x];
              next[y * nx + x] = here + k * (around - 4 * here);
          }
  }
port.cu: |
  __global__ void diffuse(const double *u, double *next, int nx, int ny)
  {
      int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
      if (x >= nx || y >= ny)
          return;
      int west = x > 0 ? x - 1 : min(1, nx - 1);
      int east = x < nx - 1 ? x + 1 : max(nx - 2, 0);
      int north = y > 0 ? y - 1 : min(1, ny - 1);
      int south = y < ny - 1 ? y + 1 : max(ny - 2, 0);
      double here = u[y * nx + x];
      double k = here < 225.0 ? 0.2 : 0.1;
      k = here > 373.15 ? 0.02 : k;
      double around = u[y * nx + west] + u[y * nx + east] + u[north * nx + x] + u[south * nx + x];
      next[y * nx + x] = here + k * (around - 4 * here);
  }
slips:
  single-column:
    kind: small
    edit: ["min(1, nx - 1)", "1"]
    witness: {set: {nx: 1}}
  mirror-by-width:
    kind: not square
    edit: ["max(ny - 2, 0)", "max(nx - 2, 0)"]
    witness: {set: {ny: 24}}
  odd-step-not-swapped:
    kind: remainder
    edit: [" swap(u, next);", ""]
    witness: {set: {steps: 3}}
  boils-at-373:
    kind: threshold
    edit: ["373.15", "373.0"]
    witness: {draws: {u: {20: 373.1}}}
  frozen-conductivity:
    kind: rare branch
    edit: ["? 0.2 :", "? 0.02 :"]
    witness: {draws: {u: {20: 220.0}}}
