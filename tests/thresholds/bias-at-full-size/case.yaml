# At full size alone, every element is off by a little more than counts as gross.
expect: bug/logic
port: {source: ../port.cu, run: 'port<<<(n + 31) / 32, 32>>>(which, x, y, d, h, n);'}
original: {source: ../original.c, run: 'original(which, x, y, d, h, n);'}
params: {which: 18, n: 2048} # BIAS
buffers:
  x: {type: float, count: n, fill: "uniform(1, 2)"}
  y: {type: float, original_type: double, count: n}
  d: {type: double, count: n}
  h: {type: half, original_type: double, count: n}
check: {y: {ulp: 16}}
small: {n: 64}
