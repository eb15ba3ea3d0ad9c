case.yaml: |
  description: A histogram of [0, 1], with both ends counted, through shared memory.
  params: {n: 512, bins: 64}
  vary: {n: {from: 1, to: 2048}, bins: {from: 1, to: 256}}
  buffers:
    x:     {type: float, count: n, fill: "normal(0.5, 0.1)"}
    tally: {type: int, count: bins, fill: "0"}
  port:
    source: port.cu
    run: histogram<<<8, 64>>>(x, tally, n, bins);
  original:
    source: original.c
    run: histogram(x, tally, n, bins);
  check:
    tally: {}
original.c: |
  void histogram(const float *x, int *tally, int n, int bins)
  {
      for (int i = 0; i < n; i++) {
          if (x[i] < 0.0f || x[i] > 1.0f)
              continue;
          int b = (int)(x[i] * bins);
          tally[b < bins ? b : bins - 1]++;
      }
  }
port.cu: |
  __global__ void histogram(const float *x, int *tally, int n, int bins)
  {
      __shared__ int local[256];
      for (int b = threadIdx.x; b < 256; b += blockDim.x)
          local[b] = 0;
      __syncthreads();
      for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
          float v = x[i];
          int bin = min((int)(v * bins), bins - 1);
          if (v >= 0.0f && v <= 1.0f)
              atomicAdd(&local[bin], 1);
      }
      __syncthreads();
      for (int b = threadIdx.x; b < bins; b += blockDim.x)
          atomicAdd(&tally[b], local[b]);
  }
slips:
  top-excluded:
    kind: range end
    edit: ["v <= 1.0f", "v < 1.0f"]
    witness: {draws: {x: {0: 1.0}}}
  top-unclamped:
    kind: range end
    edit: ["min((int)(v * bins), bins - 1)", "(int)(v * bins)"]
    witness: {draws: {x: {0: 1.0}}}
  bottom-excluded:
    kind: zero
    edit: ["v >= 0.0f", "v > 0.0f"]
    witness: {draws: {x: {0: 0.0}}}
  truncated-towards-zero:
    kind: negative
    edit: ["v >= 0.0f", "bin >= 0"]
    witness: {draws: {x: {0: -0.01}}}
  no-grid-stride:
    kind: large
    edit: ["i += gridDim.x * blockDim.x", "i += n"]
    witness: {set: {n: 600}}
  one-bin-to-a-thread:
    kind: large
    edit:
      - for (int b = threadIdx.x; b < bins; b += blockDim.x)
      - if (int b = threadIdx.x; b < bins)
    witness: {set: {bins: 128}}
