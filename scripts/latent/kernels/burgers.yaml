case.yaml: |
  description: A Godunov step of Burgers' equation on a ring, in a flow that is mostly to the right.
  params: {n: 128, courant: 0.2f}
  buffers:
    u:    {type: float, count: n, fill: "normal(2, 0.4)"}
    next: {type: float, count: n}
  port:
    source: port.cu
    run: godunov<<<(n + 63) / 64, 64>>>(u, next, courant, n);
  original:
    source: original.c
    run: godunov(u, next, courant, n);
  check:
    next: {abs: 1.0e-5}
original.c: |
  #include <math.h>

  static float flux(float left, float right)
  {
      float a = fmaxf(left, 0.0f), b = fminf(right, 0.0f);
      return 0.5f * fmaxf(a * a, b * b);
  }

  void godunov(const float *u, float *next, float courant, int n)
  {
      for (int i = 0; i < n; i++)
          next[i] = u[i] - courant * (flux(u[i], u[(i + 1) % n]) - flux(u[(i + n - 1) % n], u[i]));
  }
port.cu: |
  __device__ float flux(float left, float right)
  {
      if (left > right) {
          float upwind = left + right > 0.0f ? left : right;
          return 0.5f * upwind * upwind;
      }
      if (left > 0.0f)
          return 0.5f * left * left;
      if (right < 0.0f)
          return 0.5f * right * right;
      return 0.0f;
  }

  __global__ void godunov(const float *u, float *next, float courant, int n)
  {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i >= n)
          return;
      float before = u[i > 0 ? i - 1 : n - 1];
      float after = u[i + 1 < n ? i + 1 : 0];
      next[i] = u[i] - courant * (flux(u[i], after) - flux(before, u[i]));
  }
slips:
  ring-by-mask:
    kind: remainder
    edit: ["i > 0 ? i - 1 : n - 1", "(i - 1) & (n - 1)"]
    witness: {set: {n: 192}}
  no-sonic-point:
    kind: negative
    edit: ["return 0.0f;", "return 0.5f * left * left;"]
    witness: {draws: {u: {5: -0.3}}}
  leftward-fan:
    kind: two at once
    edit: ["0.5f * right * right", "0.5f * left * right"]
    witness: {draws: {u: {5: -0.3, 6: -0.1}}}
  shock-by-left-state:
    kind: computed
    edit: ["left + right > 0.0f", "left > 0.0f"]
    witness: {draws: {u: {5: 0.1, 6: -0.3}}}
  open-end-on-the-right:
    kind: negative
    edit: ["i + 1 < n ? i + 1 : 0", "min(i + 1, n - 1)"]
    witness: {draws: {u: {127: 0.1, 0: -0.3}}}
