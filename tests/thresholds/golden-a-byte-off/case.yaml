# The golden array is 200 ULP off, as another route might have left it.
expect: undecided/reference
port: {source: ../port.cu, run: 'port<<<(n + 31) / 32, 32>>>(which, x, y, d, h, n);'}
params: {which: 15, n: 1} # SQUARE
buffers:
  x: {type: float, count: n, fill: "1.25"}
  y: {type: float, original_type: double, count: n}
  d: {type: double, count: n}
  h: {type: half, original_type: double, count: n}
check: {y: {ulp: 16, golden: golden.csv}}
