params: {which: 0, blocks: 2, threads: 64, v: 0, n: 128}
buffers:
  x: {type: float, count: n, fill: "i == 5 ? 0.3 : i + 1"}
  y: {type: float, count: n}
  k: {type: int, count: n, fill: 0}
port:
  source: kernels.cu
  run: launch(which, blocks, threads, x, y, k, v);
check: {y: {}, k: {}}
