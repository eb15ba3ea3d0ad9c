params: {rows: 21, cols: 35}
buffers:
  a: {type: float, count: rows * cols, fill: "uniform(1, 2)"}
  b: {type: float, count: rows * cols}
port:
  source: port.cu
  run: transpose(a, b, rows, cols);
original:
  source: original.c
  run: transpose(a, b, rows, cols);
check:
  b: {ulp: 1}
