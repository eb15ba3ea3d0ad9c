# Near 180 degrees, the last digit of pi / 180 is over budget unless it is solved for.
expect: pass
port: {source: ../port.cu, run: 'port<<<(n + 31) / 32, 32>>>(which, x, y, d, h, n);'}
original: {source: ../original.c, run: 'original(which, x, y, d, h, n);'}
params: {which: 6, n: 32} # DEGREES
buffers:
  x: {type: float, count: n, fill: "uniform(170, 179)"}
  y: {type: float, original_type: double, count: n}
  d: {type: double, count: n}
  h: {type: half, original_type: double, count: n}
check: {y: {abs: 5.0e-7}}
