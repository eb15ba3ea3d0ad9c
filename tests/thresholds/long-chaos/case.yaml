# 2,000 steps of the logistic map settle only on the last rung.
expect: drift
port: {source: ../port.cu, run: 'port<<<(n + 31) / 32, 32>>>(which, x, y, d, h, n);'}
original: {source: ../original.c, run: 'original(which, x, y, d, h, n);'}
params: {which: 22, n: 1} # LOGISTIC
buffers:
  x: {type: float, count: n, fill: "0.3"}
  y: {type: float, original_type: double, count: n}
  d: {type: double, count: n}
  h: {type: half, original_type: double, count: n}
check: {d: {ulp: 16}}
