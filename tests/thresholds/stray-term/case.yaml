# A term of 1e-17 is below what a double shows, and a bug.
expect: bug/logic
port: {source: ../port.cu, run: 'port<<<(n + 31) / 32, 32>>>(which, x, y, d, h, n);'}
original: {source: ../original.c, run: 'original(which, x, y, d, h, n);'}
params: {which: 20, n: 32} # STRAY_TERM
buffers:
  x: {type: float, count: n, fill: "uniform(1, 2)"}
  y: {type: float, original_type: double, count: n}
  d: {type: double, count: n}
  h: {type: half, original_type: double, count: n}
check: {d: {rel: 1.0e-6}}
