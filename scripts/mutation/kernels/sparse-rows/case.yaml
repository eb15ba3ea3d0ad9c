params: {rows: 45, cols: 30}
buffers:
  start: {type: int, count: rows + 1, fill: "i * 9 + i % 4"}
  column: {type: int, count: rows * 10, fill: "randint(0, cols - 1)"}
  value: {type: float, count: rows * 10, fill: "uniform(1, 2)"}
  x: {type: float, count: cols, fill: "uniform(1, 2)"}
  y: {type: float, count: rows, fill: "uniform(1, 2)"}
port:
  source: port.cu
  run: multiply<<<(rows * LANES + 63) / 64, 64>>>(start, column, value, x, y, rows);
original:
  source: original.c
  run: multiply(start, column, value, x, y, rows);
check:
  y: {ulp: 16}
