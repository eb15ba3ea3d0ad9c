params: {n: 200}
buffers:
  x: {type: int, count: n, fill: "randint(1, 1000)"}
  totals: {type: int, count: 8, fill: "0"}
  y: {type: int, count: n, fill: "0"}
port:
  source: port.cu
  run: |
    int blocks = (n + BLOCK - 1) / BLOCK;
    scan_blocks<<<blocks, BLOCK>>>(x, y, totals, n);
    add_earlier<<<blocks, BLOCK>>>(y, totals, n);
original:
  source: original.c
  run: prefix_sum(x, y, n);
check:
  y: {}
