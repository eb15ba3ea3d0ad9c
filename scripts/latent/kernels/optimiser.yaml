case.yaml: |
  description: A lazy RMSProp step, with warm-up, clipped gradients and bounded weights.
  params: {n: 256, step: 700, rate: 0.001f}
  vary: {n: {from: 1, to: 1024}, step: {from: 1, to: 2000}}
  buffers:
    w: {type: float, count: n, fill: "normal(0, 0.1)"}
    g: {type: float, count: n, fill: "normal(0, 1)"}
    v: {type: float, count: n, fill: "uniform(0, 2)"}
  port:
    source: port.cu
    run: update<<<min((n + 127) / 128, 4), 128>>>(w, g, v, rate, step, n);
  original:
    source: original.c
    run: update(w, g, v, rate, step, n);
  check:
    w: {abs: 1.0e-6}
    v: {ulp: 8}
original.c: |
  #include <math.h>

  void update(float *w, const float *g, float *v, float rate, int step, int n)
  {
      if (step < 500)
          rate *= 0.25f;
      for (int i = 0; i < n; i++) {
          if (g[i] == 0.0f)
              continue;
          float grad = g[i] > 5.0f ? 5.0f : g[i] < -5.0f ? -5.0f : g[i];
          v[i] = 0.99f * v[i] + 0.01f * grad * grad;
          float moved = w[i] - rate * grad / fmaxf(sqrtf(v[i]), 0.005f);
          w[i] = moved > 0.5f ? 0.5f : moved < -0.5f ? -0.5f : moved;
      }
  }
port.cu: |
  __global__ void update(float *w, const float *g, float *v, float rate, int step, int n)
  {
      float pace = step < 500 ? 0.25f * rate : rate;
      for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
          float grad = fminf(fmaxf(g[i], -5.0f), 5.0f);
          if (grad == 0.0f)
              continue;
          float square = 0.99f * v[i] + 0.01f * grad * grad;
          float size = fmaxf(sqrtf(square), 0.005f);
          float moved = w[i] - pace * grad / size;
          v[i] = square;
          w[i] = fminf(fmaxf(moved, -0.5f), 0.5f);
      }
  }
slips:
  clipped-from-above-only:
    kind: negative
    edit: ["fmaxf(g[i], -5.0f)", "g[i]"]
    witness: {draws: {g: {0: -5.5}}}
  not-lazy:
    kind: zero
    edit: ["grad == 0.0f", "isnan(grad)"]
    witness: {draws: {g: {0: 0.0}}}
  size-has-no-floor:
    kind: two at once
    edit: ["fmaxf(sqrtf(square), 0.005f)", "sqrtf(square)"]
    witness: {draws: {g: {0: 0.01}, v: {0: 0.0}}}
  bound-of-055:
    kind: threshold
    edit: ["-0.5f), 0.5f)", "-0.5f), 0.55f)"]
    witness: {draws: {w: {0: 0.53}}}
  warm-up-one-longer:
    kind: threshold
    edit: ["step < 500", "step <= 500"]
    witness: {set: {step: 500}}
  returns-from-the-stride-loop:
    kind: two at once
    edit: ["continue;", "return;"]
    also: ["grad == 0.0f"]
    witness: {set: {n: 600}, draws: {g: {0: 0.0}}}
