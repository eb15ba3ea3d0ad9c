# The port has the root of 7 in double, and the original never forms it.
expect: pass
port: {source: ../port.cu, run: 'port<<<(n + 31) / 32, 32>>>(which, x, y, d, h, n);'}
original: {source: ../original.c, run: 'original(which, x, y, d, h, n);'}
params: {which: 19, n: 32} # LONG_ROOT_OF_SEVEN
buffers:
  x: {type: float, count: n, fill: "uniform(1, 2)"}
  y: {type: float, original_type: double, count: n}
  d: {type: double, count: n}
  h: {type: half, original_type: double, count: n}
check: {d: {ulp: 16}}
