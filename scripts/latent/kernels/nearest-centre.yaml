case.yaml: |
  description: The assignment step of k-means, with the centres in shared memory.
  params: {n: 64, k: 8, dims: 4}
  buffers:
    point:  {type: float, shape: [n, dims], fill: "normal(0, 1)"}
    centre: {type: float, shape: [k, dims], fill: "normal(0, 1)"}
    owner:  {type: int, count: n}
    cost:   {type: float, count: n}
  port:
    source: port.cu
    run: |
      int bytes = k * dims * sizeof(float);
      assign<<<(n + 31) / 32, 32, bytes>>>(point, centre, owner, cost, n, k, dims);
  original:
    source: original.c
    run: assign(point, centre, owner, cost, n, k, dims);
  check:
    owner: {}
    cost: {ulp: 16}
original.c: |
  void assign(const float *point, const float *centre, int *owner, float *cost, int n, int k,
              int dims)
  {
      for (int i = 0; i < n; i++)
          for (int c = 0; c < k; c++) {
              float sum = 0.0f;
              for (int d = 0; d < dims; d++) {
                  float gap = point[i * dims + d] - centre[c * dims + d];
                  sum += gap * gap;
              }
              if (c == 0 || sum < cost[i]) {
                  cost[i] = sum;
                  owner[i] = c;
              }
          }
  }
port.cu: |
  __global__ void assign(const float *point, const float *centre, int *owner, float *cost, int n,
                         int k, int dims)
  {
      extern __shared__ float near[];
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      for (int j = threadIdx.x; j < k * dims; j += blockDim.x)
          near[j] = centre[j];
      __syncthreads();
      if (i >= n)
          return;
      float best = 1.0e30f;
      int winner = 0;
      for (int c = 0; c < k; c++) {
          float sum = 0.0f;
          for (int d = 0; d < dims; d++) {
              float gap = point[i * dims + d] - near[c * dims + d];
              sum += gap * gap;
          }
          if (sum < best) {
              best = sum;
              winner = c;
          }
      }
      owner[i] = winner;
      cost[i] = best;
  }
slips:
  last-of-equal-centres:
    kind: tie
    edit: ["sum < best", "sum <= best"]
    witness: {draws: {centre: {0..7: 0.5}, point: {0..3: 0.25}}}
  infinity-of-100:
    kind: computed
    edit: ["1.0e30f", "100.0f"]
    witness: {draws: {point: {0..3: 5.9}, centre: {0..31: -1.0}}}
  own-centre-skipped:
    kind: tie
    edit: ["sum < best", "sum > 0.0f && sum < best"]
    witness: {draws: {centre: {0..3: 0.5}, point: {0..3: 0.5}}}
  idle-threads-load-nothing:
    kind: remainder
    edit: ["j < k * dims;", "i < n && j < k * dims;"]
    witness: {set: {n: 65}}
  four-dimensions:
    kind: large
    edit: ["d < dims; d++", "d < min(dims, 4); d++"]
    witness: {set: {dims: 5}}
