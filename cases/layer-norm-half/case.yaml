# Layer normalisation: a float code ported to half storage.
tags: [kernels]
params: {rows: 12, width: 200}
vary: {rows: {from: 1, to: 48}, width: {from: 2, to: 800, step: 2}}  # The port takes pairs.
buffers:
  x:    {type: half, original_type: float, shape: [rows, width], fill: "normal(0.5, 2)"}
  gain: {type: half, original_type: float, count: width, fill: "uniform(0.5, 1.5)"}
  bias: {type: half, original_type: float, count: width, fill: "normal(0, 0.2)"}
  y:    {type: half, original_type: float, shape: [rows, width]}
port:
  source: port.cu
  run: layer_norm<<<rows, THREADS>>>((__half2 *)x, (__half2 *)gain, (__half2 *)bias, (__half2 *)y, width / 2);
original:
  source: original.c
  run: layer_norm(x, gain, bias, y, rows, width);
check:
  # Only the last rounding is in half: half an ULP, and a little for the float arithmetic before it.
  # Where the bias cancels the rest, float's own error of about 1e-7 is what remains.
  y: {ulp: 0.6, abs: 5.0e-7}
