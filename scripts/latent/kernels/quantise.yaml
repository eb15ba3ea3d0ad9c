case.yaml: |
  description: Symmetric quantisation to bytes, four to a thread, with a count of those clipped.
  params: {n: 256, scale: 32.0f}
  buffers:
    x:       {type: float, count: n, fill: "normal(0, 0.75)"}
    q:       {type: int8_t, count: n}
    clipped: {type: int, count: 1, fill: "0"}
  port:
    source: port.cu
    run: |
      int threads = (n + 3) / 4;
      quantise<<<(threads + 63) / 64, 64>>>(x, q, clipped, scale, n);
  original:
    source: original.c
    run: quantise(x, q, clipped, scale, n);
  check:
    q: {}
    clipped: {}
original.c: |
  #include <math.h>
  #include <stdint.h>

  void quantise(const float *x, int8_t *q, int *clipped, float scale, int n)
  {
      for (int i = 0; i < n; i++) {
          int level = (int)rintf(x[i] * scale);
          if (level > 127 || level < -127) {
              level = level > 0 ? 127 : -127;
              ++*clipped;
          }
          q[i] = (int8_t)level;
      }
  }
port.cu: |
  #include <cstdint>

  __global__ void quantise(const float *x, int8_t *q, int *clipped, float scale, int n)
  {
      int first = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
      for (int i = first; i < min(first + 4, n); i++) {
          int level = (int)rintf(x[i] * scale);
          if (abs(level) > 127)
              atomicAdd(clipped, 1);
          q[i] = (int8_t)max(-127, min(level, 127));
      }
  }
slips:
  halves-away-from-zero:
    kind: computed
    edit: ["rintf", "roundf"]
    witness: {draws: {x: {0: 0.015625}}}
  floor-of-minus-128:
    kind: negative
    edit: ["max(-127,", "max(-128,"]
    witness: {draws: {x: {0: -4.25}}}
  top-wraps:
    kind: range end
    edit: ["min(level, 127)", "min(level, 255)"]
    witness: {draws: {x: {0: 4.25}}}
  full-scale-counted:
    kind: threshold
    edit: ["abs(level) > 127", "abs(level) >= 127"]
    witness: {draws: {x: {0: 3.96875}}}
  tail-has-no-thread:
    kind: remainder
    edit: ["(n + 3) / 4", "max(n / 4, 1)"]
    witness: {set: {n: 257}}
