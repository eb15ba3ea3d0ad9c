# An offset rounds the values to halves, and their leading bit survives.
expect: drift/rounding
port: {source: ../port.cu, run: 'port<<<(n + 31) / 32, 32>>>(which, x, y, d, h, n);'}
original: {source: ../original.c, run: 'original(which, x, y, d, h, n);'}
params: {which: 14, n: 32} # LARGE_OFFSET
buffers:
  x: {type: float, count: n, fill: "uniform(0.5, 0.74)"}
  y: {type: float, original_type: double, count: n}
  d: {type: double, count: n}
  h: {type: half, original_type: double, count: n}
check: {y: {ulp: 16}}
