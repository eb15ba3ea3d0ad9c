case.yaml: |
  description: A batch of transposes through a padded tile, two rows to a thread.
  params: {batch: 1, rows: 32, cols: 32}
  buffers:
    in:  {type: float, count: batch * rows * cols, fill: "uniform(-1, 1)"}
    out: {type: float, count: batch * rows * cols}
  port:
    source: port.cu
    run: |
      dim3 grid((cols + 15) / 16, (rows + 15) / 16, batch);
      transpose<<<grid, dim3(16, 8)>>>(in, out, rows, cols);
  original:
    source: original.c
    run: transpose(in, out, batch, rows, cols);
  check:
    out: {ulp: 1}
original.c: |
  void transpose(const float *in, float *out, int batch, int rows, int cols)
  {
      for (int b = 0; b < batch; b++)
          for (int r = 0; r < rows; r++)
              for (int c = 0; c < cols; c++)
                  out[(b * cols + c) * rows + r] = in[(b * rows + r) * cols + c];
  }
port.cu: |
  __global__ void transpose(const float *in, float *out, int rows, int cols)
  {
      __shared__ float tile[16][17];
      in += blockIdx.z * rows * cols;
      out += blockIdx.z * cols * rows;
      int c = blockIdx.x * 16 + threadIdx.x, r = blockIdx.y * 16 + threadIdx.y;
      for (int j = 0; j < 16; j += 8)
          if (c < cols && r + j < rows)
              tile[threadIdx.y + j][threadIdx.x] = in[(r + j) * cols + c];
      __syncthreads();
      r = blockIdx.y * 16 + threadIdx.x;
      c = blockIdx.x * 16 + threadIdx.y;
      for (int j = 0; j < 16; j += 8)
          if (r < rows && c + j < cols)
              out[(c + j) * rows + r] = tile[threadIdx.x][threadIdx.y + j];
  }
slips:
  stride-of-output:
    kind: not square
    edit: ["(c + j) * rows", "(c + j) * cols"]
    witness: {set: {rows: 48}}
  second-row-unguarded:
    kind: remainder
    edit: ["r + j < rows", "r < rows"]
    witness: {set: {rows: 33}}
  square-batch-stride:
    kind: not square
    edit: ["blockIdx.z * rows * cols", "blockIdx.z * rows * rows"]
    witness: {set: {batch: 2, cols: 48}}
