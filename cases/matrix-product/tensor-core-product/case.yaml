# A matrix product by wmma, against the float loop on the same half values.
tags: [kernels]
params: {m: 32, n: 48, k: 32}
vary:  # The port takes whole tiles.
  m: &tiles {from: 16, to: 128, step: 16}
  n: *tiles
  k: *tiles
buffers:
  a: {type: half, original_type: float, shape: [m, k], fill: "uniform(0, 1)"}
  b: {type: half, original_type: float, shape: [k, n], fill: "uniform(0, 1)"}
  c: {type: float, shape: [m, n]}
port:
  source: port.cu
  run: multiply<<<dim3(n / 16, m / 16), 32>>>(a, b, c, n, k);
original:
  source: ../original.c
  run: multiply(a, b, c, m, n, k);
check:
  # Products of halves are exact in float. The order and rounding of their sum are not specified, so
  # each of the 32 additions may truncate by a whole ULP.
  c: {ulp: 32}
