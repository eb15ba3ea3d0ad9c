case.yaml: |
  description: Accelerations of bodies in a plane, in tiles, softened at close range.
  params: {n: 32}
  buffers:
    bodies:
      count: n
      fields:
        x:    {type: float, fill: "uniform(-10, 10)"}
        y:    {type: float, fill: "uniform(-10, 10)"}
        mass: {type: float, fill: "uniform(0, 2)"}
    pull: {type: float, count: 2 * n}
  port:
    source: port.cu
    run: gravity<<<(n + 15) / 16, 16>>>((const Body *)bodies, pull, n);
  original:
    source: original.c
    run: gravity((const struct body *)bodies, pull, n);
  check:
    pull: {norm: 1.0e-4}
original.c: |
  #include <math.h>

  struct body {
      float x, y, mass;
  };

  void gravity(const struct body *b, float *pull, int n)
  {
      for (int i = 0; i < n; i++) {
          float ax = 0.0f, ay = 0.0f;
          for (int j = 0; j < n; j++) {
              if (j == i)
                  continue;
              float dx = b[j].x - b[i].x, dy = b[j].y - b[i].y;
              float r2 = fmaxf(dx * dx + dy * dy, 0.0004f);
              ax += b[j].mass * dx / (r2 * sqrtf(r2));
              ay += b[j].mass * dy / (r2 * sqrtf(r2));
          }
          pull[2 * i] = ax;
          pull[2 * i + 1] = ay;
      }
  }
port.cu: |
  struct Body {
      float x, y, mass;
  };

  __global__ void gravity(const Body *bodies, float *pull, int n)
  {
      __shared__ Body tile[16];
      int i = blockIdx.x * 16 + threadIdx.x;
      Body me = bodies[min(i, n - 1)];
      float ax = 0.0f, ay = 0.0f;
      for (int first = 0; first < n; first += 16) {
          tile[threadIdx.x] = bodies[min(first + (int)threadIdx.x, n - 1)];
          __syncthreads();
          int filled = min(16, n - first);
          for (int j = 0; j < filled; j++) {
              float dx = tile[j].x - me.x, dy = tile[j].y - me.y;
              if (dx == 0.0f && dy == 0.0f)
                  continue;
              float r2 = fmaxf(dx * dx + dy * dy, 0.0004f);
              float strength = tile[j].mass / (r2 * sqrtf(r2));
              ax += strength * dx;
              ay += strength * dy;
          }
          __syncthreads();
      }
      if (i < n) {
          pull[2 * i] = ax;
          pull[2 * i + 1] = ay;
      }
  }
slips:
  padding-attracts:
    kind: remainder
    edit: ["min(16, n - first)", "16"]
    witness: {set: {n: 33}}
  aligned-bodies-skipped:
    kind: tie
    edit: ["dx == 0.0f && dy == 0.0f", "dx == 0.0f || dy == 0.0f"]
    witness: {draws: {bodies.x: {0: 1.0, 1: 1.0}}}
  not-softened:
    kind: two at once
    edit: ["fmaxf(dx * dx + dy * dy, 0.0004f)", "dx * dx + dy * dy"]
    witness: {draws: {bodies.x: {0: 1.0, 1: 1.01}, bodies.y: {0: 1.0, 1: 1.0}}}
  massless-ends-the-tile:
    kind: zero
    edit: ["j < filled;", "j < filled && tile[j].mass > 0.0f;"]
    witness: {draws: {bodies.mass: {3: 0.0}}}
  tracers-feel-nothing:
    kind: zero
    edit: ["pull[2 * i] = ax;", "pull[2 * i] = ax * me.mass / me.mass;"]
    witness: {draws: {bodies.mass: {3: 0.0}}}
