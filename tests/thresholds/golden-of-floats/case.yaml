# Nine digits, printed from floats: their last ones are rounding.
expect: pass
port: {source: ../port.cu, run: 'port<<<(n + 31) / 32, 32>>>(which, x, y, d, h, n);'}
params: {which: 15, n: 4} # SQUARE
buffers:
  x: {type: float, count: n, fill: "1.1 + i / 7.0"}
  y: {type: float, original_type: double, count: n}
  d: {type: double, count: n}
  h: {type: half, original_type: double, count: n}
check: {y: {ulp: 16, golden: golden.csv}}
