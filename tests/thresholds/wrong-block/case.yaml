# One block in 64 is wrong, and the sample takes them all.
expect: bug/logic
port: {source: ../port.cu, run: 'port<<<(n + 31) / 32, 32>>>(which, x, y, d, h, n);'}
original: {source: ../original.c, run: 'original(which, x, y, d, h, n);'}
params: {which: 17, n: 2048} # ONE_BLOCK
buffers:
  x: {type: float, count: n, fill: "uniform(1, 2)"}
  y: {type: float, original_type: double, count: n}
  d: {type: double, count: n}
  h: {type: half, original_type: double, count: n}
check: {y: {ulp: 16}}
small: {n: 64}
seed: 2
