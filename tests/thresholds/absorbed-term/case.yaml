# (1 + 1e-90 x) - 1 is zero at 127 and at 255 bits, and right at 511.
expect: drift
port: {source: ../port.cu, run: 'port<<<(n + 31) / 32, 32>>>(which, x, y, d, h, n);'}
original: {source: ../original.c, run: 'original(which, x, y, d, h, n);'}
params: {which: 21, n: 32} # ABSORBED
buffers:
  x: {type: float, count: n, fill: "uniform(1, 2)"}
  y: {type: float, original_type: double, count: n}
  d: {type: double, count: n}
  h: {type: half, original_type: double, count: n}
check: {d: {ulp: 16}}
