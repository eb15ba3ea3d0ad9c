case.yaml: |
  description: Each row's z-scores by its sample variance, clipped and scaled, a warp to a row.
  params: {rows: 4, cols: 32}
  buffers:
    x:    {type: float, shape: [rows, cols], fill: "uniform(-1, 1)"}
    gain: {type: float, count: cols, fill: "uniform(0.5, 1.5)"}
    y:    {type: float, shape: [rows, cols]}
  port:
    source: port.cu
    run: standardise<<<rows, 32>>>(x, gain, y, cols);
  original:
    source: original.c
    run: for (int r = 0; r < rows; r++) standardise(x + r * cols, gain, y + r * cols, cols);
  check:
    y: {abs: 1.0e-4}
original.c: |
  #include <math.h>

  void standardise(const float *x, const float *gain, float *y, int cols)
  {
      float mean = 0.0f, squares = 0.0f;
      for (int c = 0; c < cols; c++)
          mean += x[c];
      mean /= cols;
      for (int c = 0; c < cols; c++)
          squares += (x[c] - mean) * (x[c] - mean);
      float deviation = cols > 1 ? sqrtf(squares / (cols - 1)) : 0.0f;
      if (deviation < 0.01f)
          deviation = 0.01f;
      for (int c = 0; c < cols; c++)
          y[c] = gain[c] * fmaxf(-4.0f, fminf((x[c] - mean) / deviation, 4.0f));
  }
port.cu: |
  __device__ float warp_sum(float v)
  {
      for (int d = 16; d > 0; d /= 2)
          v += __shfl_xor_sync(0xffffffff, v, d);
      return v;
  }

  __global__ void standardise(const float *x, const float *gain, float *y, int cols)
  {
      x += blockIdx.x * cols;
      y += blockIdx.x * cols;
      float sum = 0.0f, squares = 0.0f;
      for (int c = threadIdx.x; c < cols; c += 32)
          sum += x[c];
      float mean = warp_sum(sum) / cols;
      for (int c = threadIdx.x; c < cols; c += 32)
          squares += (x[c] - mean) * (x[c] - mean);
      float variance = warp_sum(squares) / max(cols - 1, 1);
      float deviation = sqrtf(variance);
      deviation = deviation < 0.01f ? 0.01f : deviation;
      for (int c = threadIdx.x; c < cols; c += 32) {
          float z = (x[c] - mean) / deviation;
          z = z > 4.0f ? 4.0f : z;
          z = z < -4.0f ? -4.0f : z;
          y[c] = gain[c] * z;
      }
  }
slips:
  single-sample:
    kind: small
    edit: ["max(cols - 1, 1)", "(cols - 1)"]
    witness: {set: {cols: 1}}
  mean-over-the-warp:
    kind: remainder
    edit: ["warp_sum(sum) / cols", "warp_sum(sum) / ((cols + 31) & ~31)"]
    witness: {set: {cols: 33}}
  gain-by-lane:
    kind: large
    edit: ["gain[c] * z", "gain[threadIdx.x] * z"]
    witness: {set: {cols: 64}}
  flat-row-divides:
    kind: tie
    edit: ["deviation < 0.01f ? 0.01f : deviation", "cols == 1 ? 0.01f : deviation"]
    witness: {draws: {x: {0..31: 0.5}}}
  low-outlier-flips:
    kind: computed
    edit: ["? -4.0f", "? 4.0f"]
    witness: {draws: {x: {0: -1.0, 1..31: 0.5}}}
