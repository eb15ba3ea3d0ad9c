case.yaml: |
  description: An inclusive scan of integers in two levels, behind a wrapper that copies.
  params: {n: 512}
  buffers:
    size: {type: int, count: n, fill: "randint(0, 760)", memory: host}
    end:  {type: int, count: n, memory: host}
  port:
    source: port.cu
    run: offsets_on_gpu(size, end, n);
  original:
    source: original.c
    run: offsets(size, end, n);
  check:
    end: {}
original.c: |
  void offsets(const int *size, int *end, int n)
  {
      int sum = 0;
      for (int i = 0; i < n; i++)
          end[i] = sum += size[i];
  }
port.cu: |
  __global__ void scan_blocks(int *data, int *totals, int n)
  {
      __shared__ int part[128];
      int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
      part[t] = i < n ? data[i] : 0;
      for (int d = 1; d < blockDim.x; d *= 2) {
          __syncthreads();
          int before = t >= d ? part[t - d] : 0;
          __syncthreads();
          part[t] += before;
      }
      if (i < n)
          data[i] = part[t];
      if (totals && t == blockDim.x - 1)
          totals[blockIdx.x] = part[t];
  }

  __global__ void add_totals(int *data, const int *totals, int n)
  {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (blockIdx.x > 0 && i < n)
          data[i] += totals[blockIdx.x - 1];
  }

  void offsets_on_gpu(const int *size, int *end, int n)
  {
      int blocks = (n + 127) / 128, *data, *totals;
      cudaMalloc(&data, n * sizeof(int));
      cudaMalloc(&totals, blocks * sizeof(int));
      cudaMemcpy(data, size, n * sizeof(int), cudaMemcpyHostToDevice);
      scan_blocks<<<blocks, 128>>>(data, totals, n);
      scan_blocks<<<1, 128>>>(totals, nullptr, blocks);
      add_totals<<<blocks, 128>>>(data, totals, n);
      cudaMemcpy(end, data, n * sizeof(int), cudaMemcpyDeviceToHost);
      cudaFree(data);
      cudaFree(totals);
  }
slips:
  totals-too-short:
    kind: remainder
    edit: ["&totals, blocks *", "&totals, n / 128 *"]
    witness: {set: {n: 513}}
  last-block-not-raised:
    kind: remainder
    edit: ["add_totals<<<blocks,", "add_totals<<<max(n / 128, 1),"]
    witness: {set: {n: 513}}
  second-level-of-eight:
    kind: large
    edit: ["<<<1, 128>>>", "<<<1, 8>>>"]
    witness: {set: {n: 1400}}
  totals-in-16-bits:
    kind: integer
    edit: ["totals[blockIdx.x] = part[t];", "totals[blockIdx.x] = (unsigned short)part[t];"]
    witness: {draws: {size: {0..127: 759}}}
