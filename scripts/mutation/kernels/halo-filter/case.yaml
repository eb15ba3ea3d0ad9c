params: {n: 150}
buffers:
  x: {type: float, count: n, fill: "uniform(1, 2)"}
  taps: {type: float, count: 7, fill: "uniform(1, 2)"}
  y: {type: float, count: n, fill: "uniform(1, 2)"}
port:
  source: port.cu
  run: filter<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(x, taps, y, n);
original:
  source: original.c
  run: filter(x, taps, y, n);
check:
  y: {ulp: 16}
