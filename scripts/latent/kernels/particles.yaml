case.yaml: |
  description: Particles in the unit box, with a speed limit, dry friction and walls that reflect.
  params: {n: 64, dt: 0.01f}
  buffers:
    p:
      count: n
      fields:
        x:  {type: float, fill: "uniform(0.04, 0.96)"}
        y:  {type: float, fill: "uniform(0.04, 0.96)"}
        vx: {type: float, fill: "normal(0, 1)"}
        vy: {type: float, fill: "normal(0, 1)"}
  port:
    source: port.cu
    run: advance<<<(n + 63) / 64, 64>>>((Particle *)p, dt, n);
  original:
    source: original.c
    run: advance((struct particle *)p, dt, n);
  check:
    p: {abs: 1.0e-5}
original.c: |
  #include <math.h>

  struct particle {
      float x, y, vx, vy;
  };

  static void move(float *x, float *v, float dt)
  {
      *x += *v * dt;
      if (*x < 0.0f || *x > 1.0f) {
          *x = *x < 0.0f ? -*x : 2.0f - *x;
          *v = -*v;
      }
  }

  void advance(struct particle *p, float dt, int n)
  {
      for (int i = 0; i < n; i++) {
          float speed = sqrtf(p[i].vx * p[i].vx + p[i].vy * p[i].vy);
          float slowed = fminf(speed - 0.5f * dt, 7.0f);
          float factor = slowed > 0.0f ? slowed / speed : 0.0f;
          p[i].vx *= factor;
          p[i].vy *= factor;
          move(&p[i].x, &p[i].vx, dt);
          move(&p[i].y, &p[i].vy, dt);
      }
  }
port.cu: |
  struct Particle {
      float x, y, vx, vy;
  };

  __global__ void advance(Particle *all, float dt, int n)
  {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i >= n)
          return;
      Particle p = all[i];
      float speed = sqrtf(p.vx * p.vx + p.vy * p.vy);
      float slowed = speed - 0.5f * dt;
      slowed = fminf(slowed, 7.0f);
      float factor = slowed > 0.0f ? slowed / speed : 0.0f;
      p.vx *= factor;
      p.vy *= factor;
      p.x += p.vx * dt;
      p.y += p.vy * dt;
      if (p.x < 0.0f || p.x > 1.0f) {
          p.x = p.x < 0.0f ? -p.x : 2.0f - p.x;
          p.vx = -p.vx;
      }
      if (p.y < 0.0f || p.y > 1.0f) {
          p.y = p.y < 0.0f ? -p.y : 2.0f - p.y;
          p.vy = -p.vy;
      }
      all[i] = p;
  }
slips:
  right-wall-wraps:
    kind: two at once
    edit: ["2.0f - p.x", "p.x - 1.0f"]
    witness: {draws: {p.x: {0: 0.955}, p.vx: {0: 5.5}, p.vy: {0: 0.0}}}
  floor-turns-the-wrong-axis:
    kind: two at once
    edit: ["p.vy = -p.vy;", "p.vy = -p.vx;"]
    witness: {draws: {p.y: {0: 0.041}, p.vy: {0: -5.5}, p.vx: {0: 0.0}}}
  one-wall-at-a-corner:
    kind: two at once
    edit: ["if (p.y < 0.0f", "else if (p.y < 0.0f"]
    witness: {draws: {p.x: {0: 0.041}, p.y: {0: 0.041}, p.vx: {0: -4.8}, p.vy: {0: -4.8}}}
  limit-of-seven-and-a-half:
    kind: threshold
    edit: ["7.0f", "7.5f"]
    witness: {draws: {p.vx: {0: 5.5}, p.vy: {0: 5.5}}}
  friction-reverses:
    kind: computed
    edit: ["slowed > 0.0f", "speed > 0.0f"]
    witness: {draws: {p.vx: {0: 0.001}, p.vy: {0: 0.001}}}
