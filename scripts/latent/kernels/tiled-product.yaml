case.yaml: |
  description: A matrix product in tiles of 8.
  params: {m: 16, n: 16, k: 16}
  buffers:
    a: {type: float, shape: [m, k], fill: "uniform(-1, 1)"}
    b: {type: float, shape: [k, n], fill: "uniform(-1, 1)"}
    c: {type: float, shape: [m, n]}
  port:
    source: port.cu
    run: |
      dim3 grid((n + 7) / 8, (m + 7) / 8);
      product<<<grid, dim3(8, 8)>>>(a, b, c, m, n, k);
  original:
    source: original.c
    run: product(a, b, c, m, n, k);
  check:
    c: {abs: 1.0e-4}
original.c: |
  void product(const float *a, const float *b, float *c, int m, int n, int k)
  {
      for (int i = 0; i < m; i++)
          for (int j = 0; j < n; j++) {
              float sum = 0.0f;
              for (int p = 0; p < k; p++)
                  sum += a[i * k + p] * b[p * n + j];
              c[i * n + j] = sum;
          }
  }
port.cu: |
  constexpr int TILE = 8;

  __global__ void product(const float *a, const float *b, float *c, int m, int n, int k)
  {
      __shared__ float left[TILE][TILE], right[TILE][TILE];
      int tx = threadIdx.x, ty = threadIdx.y;
      int row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
      int tiles = (k + TILE - 1) / TILE;
      float sum = 0.0f;
      for (int t = 0; t < tiles; t++) {
          int p = t * TILE;
          left[ty][tx] = row < m && p + tx < k ? a[row * k + p + tx] : 0.0f;
          right[ty][tx] = col < n && p + ty < k ? b[(p + ty) * n + col] : 0.0f;
          __syncthreads();
          for (int q = 0; q < TILE; q++)
              sum += left[ty][q] * right[q][tx];
          __syncthreads();
      }
      if (row < m && col < n)
          c[row * n + col] = sum;
  }
slips:
  stride-of-b:
    kind: not square
    edit: ["(p + ty) * n", "(p + ty) * k"]
    witness: {set: {n: 24}}
  grid-exchanged:
    kind: not square
    edit: ["(n + 7) / 8, (m + 7) / 8", "(m + 7) / 8, (n + 7) / 8"]
    witness: {set: {n: 24}}
  last-tile-dropped:
    kind: remainder
    edit: ["(k + TILE - 1) / TILE", "k / TILE"]
    witness: {set: {k: 17}}
  guard-on-other-axis:
    kind: remainder
    edit: ["p + tx < k", "p + ty < k"]
    witness: {set: {k: 17}}
