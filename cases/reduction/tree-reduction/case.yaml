# Block sums by a tree in shared memory, with a ragged last block.
tags: [kernels, ieee]
params: {n: 8000, threads: 128}
vary: {n: {from: 1, to: 32000}, threads: [32, 64, 128, 256, 512]}  # The tree halves a power of 2.
buffers:
  x:    {type: float, count: n, fill: "uniform(0, 1)"}
  sums: {type: float, count: (n + 2 * threads - 1) / (2 * threads)}
port:
  source: port.cu
  run: tree_sums<<<count(sums), threads, threads * sizeof(float)>>>(x, sums, n);
original:
  source: ../original.c
  run: partial_sums(x, sums, n, 2 * threads);
check:
  sums: {ulp: 8}  # The terms are positive, and each passes eight additions of 2^-24 each.
