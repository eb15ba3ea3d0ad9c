case.yaml: |
  description: The weighted mean of each row's neighbours in a CSR graph, a warp to a row.
  params: {rows: 8, cols: 8}
  buffers:
    length: {type: int, count: rows, fill: "fmax(0, normal(17, 3.2))"}
    start:  {type: int, count: rows + 1, fill: "i == 0 ? 0 : start[i - 1] + length[i - 1]"}
    column: {type: int, count: 40 * rows, fill: "randint(0, cols)"}
    weight: {type: float, count: 40 * rows, fill: "uniform(0, 1)"}
    x:      {type: float, count: cols, fill: "uniform(1, 2)"}
    y:      {type: float, count: rows}
  port:
    source: port.cu
    run: aggregate<<<(rows + 3) / 4, 128>>>(start, column, weight, x, y, rows);
  original:
    source: original.c
    run: aggregate(start, column, weight, x, y, rows);
  check:
    y: {ulp: 32}
original.c: |
  void aggregate(const int *start, const int *column, const float *weight, const float *x, float *y,
                 int rows)
  {
      for (int r = 0; r < rows; r++) {
          float sum = 0.0f;
          for (int k = start[r]; k < start[r + 1]; k++)
              sum += weight[k] * x[column[k]];
          y[r] = start[r + 1] > start[r] ? sum / (start[r + 1] - start[r]) : 0.0f;
      }
  }
port.cu: |
  __global__ void aggregate(const int *start, const int *column, const float *weight,
                            const float *x, float *y, int rows)
  {
      int row = blockIdx.x * 4 + threadIdx.x / 32, lane = threadIdx.x % 32;
      if (row >= rows)
          return;
      int first = start[row], end = start[row + 1];
      float sum = 0.0f;
      for (int k = first + lane; k < end; k += 32)
          sum += weight[k] * x[column[k]];
      for (int d = 16; d > 0; d /= 2)
          sum += __shfl_xor_sync(0xffffffff, sum, d);
      if (lane == 0)
          y[row] = sum / max(end - first, 1);
  }
slips:
  one-entry-to-a-lane:
    kind: integer
    edit: ["for (int k = first + lane; k < end; k += 32)", "if (int k = first + lane; k < end)"]
    witness: {draws: {length: {2: 34.5}}}
  empty-row-divides:
    kind: zero
    edit: ["max(end - first, 1)", "(end - first)"]
    witness: {draws: {length: {2: 0.0}}}
  empty-row-unwritten:
    kind: zero
    edit: ["lane == 0", "lane == 0 && end > first"]
    witness: {draws: {length: {2: 0.0}}}
  zero-weight-as-padding:
    kind: two at once
    edit: ["k < end;", "k < end && weight[k] != 0.0f;"]
    witness: {draws: {length: {0: 34.5}, weight: {0: 0.0}}}
  columns-clamped-to-rows:
    kind: not square
    edit: ["x[column[k]]", "x[min(column[k], rows - 1)]"]
    witness: {set: {cols: 16}}
  grid-rounded-down:
    kind: remainder
    edit: ["(rows + 3) / 4", "max(rows / 4, 1)"]
    witness: {set: {rows: 9}}
