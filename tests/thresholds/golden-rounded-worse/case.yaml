# The port loses 48 ULP to an offset, and the golden array 464 to a larger one.
expect: pass
port: {source: ../port.cu, run: 'port<<<(n + 31) / 32, 32>>>(which, x, y, d, h, n);'}
params: {which: 13, n: 1} # SMALL_OFFSET
buffers:
  x: {type: float, count: n, fill: "1.25 + (1024 + 464) / 8388608.0"}
  y: {type: float, original_type: double, count: n}
  d: {type: double, count: n}
  h: {type: half, original_type: double, count: n}
check: {y: {ulp: 64, golden: golden.csv}}
