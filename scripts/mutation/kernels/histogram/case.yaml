params: {n: 700, bins: 24, low: 10, step: 4}
buffers:
  x: {type: int, count: n, fill: "randint(0, 120)"}
  counts: {type: int, count: bins, fill: "0"}
port:
  source: port.cu
  run: tally<<<3, 64>>>(x, counts, n, bins, low, step);
original:
  source: original.c
  run: tally(x, counts, n, bins, low, step);
check:
  counts: {}
